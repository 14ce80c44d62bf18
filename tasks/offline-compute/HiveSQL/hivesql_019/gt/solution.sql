WITH replica AS (
  SELECT cluster, topic, partition_no, bytes_in_per_sec, cast(broker AS INT) AS broker_id
  FROM (SELECT *, rank() OVER (PARTITION BY cluster ORDER BY snapshot_at DESC) AS nth FROM ods.kafka_partition_state) s
  LATERAL VIEW explode(split(isr, ',')) r AS broker
  WHERE nth = 1 AND substr(topic, 1, 2) <> '__'
), placed AS (
  SELECT r.cluster, r.topic, b.rack, r.bytes_in_per_sec, count(*) AS lost,
         sum(count(*)) OVER (PARTITION BY r.cluster, r.topic, r.partition_no) AS usable
  FROM replica r
  JOIN dim.kafka_broker b ON b.cluster = r.cluster AND b.broker_id = r.broker_id AND b.state = 'up'
  GROUP BY r.cluster, r.topic, r.partition_no, r.bytes_in_per_sec, b.rack
), judged AS (
  SELECT p.*, cast(nvl(t.config['min.insync.replicas'], d.config['min.insync.replicas']) AS INT) AS needed
  FROM placed p
  JOIN dim.kafka_config d ON d.cluster = p.cluster AND d.topic IS NULL
  LEFT JOIN dim.kafka_config t ON t.cluster = p.cluster AND t.topic = p.topic
)
INSERT OVERWRITE TABLE ads.rack_failure_impact
SELECT cluster, rack, topic, sum(if(lost = usable, 1, 0)), sum(if(lost < usable, 1, 0)),
       sum(if(usable >= needed, bytes_in_per_sec, 0))
FROM judged
WHERE lost = usable OR (usable >= needed AND usable - lost < needed)
GROUP BY cluster, rack, topic;
