SET SESSION hive.insert_existing_partitions_behavior = 'OVERWRITE';

INSERT INTO ads.bandwidth_bill
WITH invoiced AS (
  SELECT * FROM ads.bandwidth_bill WHERE month = '${month}' AND status = '已开票'
), port AS (  -- a renumbered interface has several ids, and goes by its first
  SELECT *, min(port_id) OVER (PARTITION BY device, if_name) AS port FROM dim.port
), upload AS (
  SELECT t.*, p.port, c.priority, IF(c.unit = 'kbps', 1e0, 37500e0) AS per_kbps,
    CAST(at_timezone(with_timezone(t.first_stamp, c.time_zone), 'Asia/Shanghai') AS timestamp) AS stamp,
    IF(c.stamp_at = '区间终点', 2, 1) AS shift,
    CAST(rtrim(p.speed, 'GM') AS bigint) * IF(p.speed LIKE '%G', 1000000, 1000) AS limit_kbps
  FROM ods.port_traffic t
  JOIN dim.collector c ON c.collector = t.collector
  JOIN port p ON p.port_id = t.port_id
), sample AS (
  SELECT port, date_add('minute', 5 * (n - shift), stamp) AS ts,
    max_by(ARRAY[i / per_kbps, o / per_kbps], ROW(-priority, uploaded_at)) AS kbps
  FROM upload CROSS JOIN UNNEST(in_values, out_values) WITH ORDINALITY AS v (i, o, n)
  WHERE least(i, o) >= 0 AND greatest(i, o) / per_kbps <= limit_kbps
  GROUP BY 1, 2
), point AS (
  SELECT c.contract_id, day, date_add('minute', 5 * n, CAST(day AS timestamp)) AS ts
  FROM dim.contract c
  CROSS JOIN UNNEST(sequence(DATE '${month}-01', last_day_of_month(DATE '${month}-01'))) AS d (day)
  CROSS JOIN UNNEST(sequence(0, 287)) AS s (n)
  WHERE day BETWEEN c.first_day AND coalesce(c.last_day, day)
), binding AS (
  SELECT b.*, p.port, l.port AS lag_port
  FROM dim.port_binding b JOIN port p ON p.port_id = b.port_id LEFT JOIN port l ON l.port_id = p.lag_port_id
), bound AS (
  SELECT p.contract_id, p.ts, b.port, b.lag_port,
    array_agg(b.port) OVER (PARTITION BY p.contract_id, p.ts) AS ports,
    count(*) OVER (PARTITION BY b.port, p.ts) AS sharers
  FROM point p
  LEFT JOIN binding b
    ON b.contract_id = p.contract_id AND p.ts >= b.bound_at AND (b.unbound_at IS NULL OR p.ts < b.unbound_at)
  GROUP BY 1, 2, 3, 4
), traffic AS (
  SELECT b.contract_id, b.ts, coalesce(greatest(sum(s.kbps[1] / sharers), sum(s.kbps[2] / sharers)), 0) AS kbps
  FROM bound b
  LEFT JOIN sample s ON s.port = b.port AND s.ts = b.ts AND NOT coalesce(contains(b.ports, b.lag_port), false)
  GROUP BY 1, 2
), daily AS (
  SELECT contract_id, max(kbps) AS peak, array_agg(kbps) AS plain, array_agg(kbps / IF(hour(ts) < 8, 2, 1)) AS halved
  FROM traffic GROUP BY contract_id, date(ts)
), monthly AS (
  SELECT contract_id, count(*) AS days, sum(peak) / count(*) AS mean_peak,
    flatten(array_agg(plain)) AS plain, flatten(array_agg(halved)) AS halved
  FROM daily GROUP BY 1
), measured AS (
  SELECT c.*, m.days, array_sort(map_keys(c.tiers)) AS steps,
    CAST(ceiling(IF(c.method = '日峰月均', mean_peak,
      element_at(array_sort(IF(c.method = '月95', plain, halved)), -1 - days * 288 / 20)) / 1000) AS bigint) AS mbps
  FROM monthly m JOIN dim.contract c ON c.contract_id = m.contract_id
  WHERE c.contract_id NOT IN (SELECT contract_id FROM invoiced)
)
SELECT contract_id, days, mbps,
  reduce(
    zip_with(steps, slice(steps, 2, cardinality(steps)), (low, high) ->
      tiers[low] * greatest(0, least(greatest(mbps, commit_mbps), coalesce(high, 1000000000)) - low)),
    BIGINT '0', (total, fee) -> total + fee, total -> total
  ) * days / day(last_day_of_month(DATE '${month}-01')),
  '待确认', '${month}'
FROM measured
UNION ALL
SELECT * FROM invoiced;
