WITH reading AS (
    SELECT DISTINCT split_part(labels['instance'], ':', 1) AS host, labels['device'] AS device, ts_ms, value
    FROM ods.metric_sample
    WHERE metric = 'node_network_transmit_bytes_total' AND labels['device'] <> 'lo' AND NOT isnan(value)
)
SELECT b.host, date_trunc('hour', epoch_ms(b.ts_ms - 1)) AS hour_start,
    CAST(sum(b.value - CASE WHEN b.value >= a.value THEN a.value ELSE 0 END) AS BIGINT) AS tx_bytes,
    count(*) FILTER (b.value < a.value) AS resets
FROM reading AS b
ASOF JOIN reading AS a ON a.host = b.host AND a.device = b.device AND b.ts_ms > a.ts_ms
WHERE b.ts_ms - a.ts_ms <= 1800000
GROUP BY ALL
