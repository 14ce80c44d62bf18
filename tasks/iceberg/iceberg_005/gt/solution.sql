ALTER TABLE lake.shipments ALTER COLUMN weight_g SET DATA TYPE bigint;
ALTER TABLE lake.shipments RENAME COLUMN IF EXISTS cost TO cost_eur;
ALTER TABLE lake.shipments ALTER COLUMN cost_eur SET DATA TYPE decimal(12, 2);
ALTER TABLE lake.shipments ADD COLUMN IF NOT EXISTS country varchar;
ALTER TABLE lake.shipments ADD COLUMN IF NOT EXISTS postcode varchar;
ALTER TABLE lake.shipments ADD COLUMN IF NOT EXISTS service varchar;
ALTER TABLE lake.shipments DROP COLUMN IF EXISTS destination;
ALTER TABLE lake.shipments SET PROPERTIES partitioning = ARRAY['month(shipped_on)'];

-- The old rows come from the tag, which has the old columns on a second run too.
MERGE INTO lake.shipments t
USING (
  WITH stored AS (
    SELECT * FROM lake.shipments FOR VERSION AS OF 'before_v2'
  ), backlog AS (
    SELECT m.shipment_id, m.revision, m.schema_version, CAST(json_parse(m.body) AS ROW(
      carrier varchar, shipped_on varchar, destination varchar, weight_g bigint, cost varchar, cost_cents bigint, service varchar,
      address ROW(country varchar, postcode varchar), weight ROW(value decimal(18, 6), unit varchar))) AS b
    FROM raw.shipment_messages m LEFT JOIN stored s ON s.shipment_id = m.shipment_id
    WHERE m.revision > coalesce(s.revision, 0)
  ), version_1 AS (
    SELECT shipment_id, revision, carrier, shipped_on, destination, weight_g, cost FROM stored
    UNION ALL
    SELECT shipment_id, revision, b.carrier, date(b.shipped_on), b.destination, b.weight_g, CAST(b.cost AS decimal(12, 2))
    FROM backlog WHERE schema_version = 1
  ), revisions AS (
    SELECT shipment_id, revision, carrier, shipped_on, split_part(destination, '-', 1) AS country,
      element_at(split(destination, '-', 2), 2) AS postcode, weight_g, cost AS cost_eur,
      'standard' AS service, 0 AS service_revision
    FROM version_1
    UNION ALL
    SELECT shipment_id, revision, b.carrier, date(b.shipped_on), b.address.country, b.address.postcode,
      CAST(b.weight.value * CASE b.weight.unit WHEN 't' THEN 1000000 WHEN 'kg' THEN 1000 ELSE 1 END AS bigint),
      CAST(b.cost_cents * 0.01 AS decimal(12, 2)), b.service, revision
    FROM backlog WHERE schema_version = 2
  )
  SELECT * FROM (
    SELECT *, row_number() OVER (PARTITION BY shipment_id ORDER BY revision DESC) AS recency,
      first_value(service) OVER (PARTITION BY shipment_id ORDER BY service_revision DESC) AS last_service
    FROM revisions
  ) WHERE recency = 1
) s ON t.shipment_id = s.shipment_id
WHEN MATCHED THEN UPDATE SET revision = s.revision, carrier = s.carrier, shipped_on = s.shipped_on, country = s.country,
  postcode = s.postcode, weight_g = s.weight_g, cost_eur = s.cost_eur, service = s.last_service
WHEN NOT MATCHED THEN INSERT (shipment_id, revision, carrier, shipped_on, country, postcode, weight_g, cost_eur, service)
  VALUES (s.shipment_id, s.revision, s.carrier, s.shipped_on, s.country, s.postcode, s.weight_g, s.cost_eur, s.last_service);
