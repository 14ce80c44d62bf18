-- 一条 MERGE 只提交一次，读的人看不到刷了一半的表。
-- 区间内的旧行有重复，所以全部删掉重写；区间之后的行只改累计。
MERGE INTO dws.station_daily t
USING (
  WITH settled AS (
    SELECT station_id, settle_month FROM fin.settlement
    GROUP BY 1, 2 HAVING max_by(status, changed_at) = '已结算'
  ), latest AS (
    SELECT *, date(ended_at + INTERVAL '8' HOUR) AS stat_date,
      row_number() OVER (PARTITION BY order_no ORDER BY version DESC) AS recency
    FROM ods.charge_order
  ), daily AS (
    SELECT 'insert' AS action, p.station_id, o.stat_date, count(*) AS order_cnt,
      sum(o.energy * CASE v.energy_unit WHEN 'Wh' THEN 1 WHEN '0.01kWh' THEN 10 WHEN '0.1kWh' THEN 100 END) AS energy_wh
    FROM latest o
    JOIN dim.pile p
      ON p.pile_id = o.pile_id AND o.stat_date >= p.installed_on AND (p.removed_on IS NULL OR o.stat_date < p.removed_on)
    JOIN dim.vendor v ON v.vendor = p.vendor
    WHERE o.recency = 1 AND o.status = '已完成' AND o.energy > 0
      AND o.stat_date BETWEEN DATE '${start_date}' AND DATE '${end_date}'
    GROUP BY 2, 3
    UNION ALL
    SELECT IF(stat_date BETWEEN DATE '${start_date}' AND DATE '${end_date}', 'delete', 'update'),
      station_id, stat_date, max(order_cnt), max(energy_wh)
    FROM dws.station_daily
    WHERE stat_date BETWEEN date_trunc('month', DATE '${start_date}') AND last_day_of_month(DATE '${end_date}')
    GROUP BY 2, 3
  )
  SELECT d.*, sum(IF(d.action = 'delete', 0, d.energy_wh))
    OVER (PARTITION BY d.station_id, date_trunc('month', d.stat_date) ORDER BY d.stat_date) AS mtd_wh
  FROM daily d
  LEFT JOIN settled x ON x.station_id = d.station_id AND x.settle_month = format_datetime(d.stat_date, 'yyyyMM')
  WHERE x.station_id IS NULL
) s ON t.station_id = s.station_id AND t.stat_date = s.stat_date AND s.action <> 'insert'
WHEN MATCHED AND s.action = 'delete' THEN DELETE
WHEN MATCHED AND t.mtd_wh <> s.mtd_wh THEN UPDATE SET mtd_wh = s.mtd_wh
WHEN NOT MATCHED THEN INSERT VALUES (s.station_id, s.stat_date, s.order_cnt, s.energy_wh, s.mtd_wh);
