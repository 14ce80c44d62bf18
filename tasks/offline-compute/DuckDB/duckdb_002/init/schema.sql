CREATE TABLE dw.dim_meter (
    meter_id VARCHAR,
    room VARCHAR,
    unit VARCHAR
);
COMMENT ON COLUMN dw.dim_meter.unit IS 'The unit of the quantities that this meter reports';

CREATE TABLE stg.meter_report (
    meter_id VARCHAR,
    usage_date DATE,
    revision INTEGER,
    status VARCHAR,
    quantity DECIMAL(14, 3),
    received_at TIMESTAMP,
    load_date DATE
);

CREATE TABLE dw.dim_tariff (
    tariff VARCHAR,
    cents_per_kwh INTEGER
);

CREATE TABLE dw.meter_usage_daily (
    meter_id VARCHAR,
    usage_date DATE,
    revision INTEGER,
    kwh DECIMAL(14, 3),
    loaded_on DATE
);
