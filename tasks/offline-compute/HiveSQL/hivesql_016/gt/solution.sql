WITH touched AS (
  SELECT export_id, emp_id, row_cnt, table_name, from_utc_timestamp(export_time, 'Asia/Shanghai') AS local_time
  FROM ods.export_audit
  LATERAL VIEW explode(split(source_tables, ',')) s AS table_name
  WHERE result = '成功'
), off_hours AS (
  SELECT t.*, row_number() OVER (PARTITION BY t.export_id ORDER BY t.table_name) AS nth
  FROM touched t
  JOIN dim.table_level l ON l.table_name = t.table_name AND l.level >= 'L3'
  LEFT JOIN dim.holiday_calendar c ON c.cal_date = date_format(t.local_time, 'yyyy-MM-dd')
  WHERE date_format(t.local_time, 'yyyy-MM') = '${month}'
    AND NOT (hour(t.local_time) BETWEEN 8 AND 20
             AND if(c.day_type IS NULL, dayofweek(t.local_time) BETWEEN 2 AND 6, c.day_type = '调休补班'))
)
INSERT OVERWRITE TABLE ads.off_hours_export
SELECT emp_id, count(DISTINCT export_id) AS export_cnt, sum(if(nth = 1, row_cnt, 0)) AS row_total,
       count(DISTINCT to_date(local_time)), count(DISTINCT table_name)
FROM off_hours
GROUP BY emp_id
HAVING export_cnt >= 3 OR row_total >= 100000;
