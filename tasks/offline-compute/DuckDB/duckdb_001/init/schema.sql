CREATE TABLE dim_depot (
    depot_id INTEGER,
    depot_name VARCHAR,
    region VARCHAR
);

CREATE TABLE ods_parcel (
    parcel_id BIGINT,
    depot_id INTEGER,
    promised_at TIMESTAMP,
    fee_cents INTEGER
);
COMMENT ON COLUMN ods_parcel.promised_at IS 'Latest delivery time promised to the customer; null for economy parcels';

CREATE TABLE ods_parcel_scan (
    scan_id BIGINT,
    parcel_id BIGINT,
    scan_type VARCHAR,
    scanned_at TIMESTAMP,
    voided_at TIMESTAMP
);
COMMENT ON COLUMN ods_parcel_scan.voided_at IS 'When a supervisor voided the scan, if one did';

CREATE TABLE dim_vehicle (
    vehicle_id INTEGER,
    depot_id INTEGER,
    capacity_kg INTEGER
);

CREATE TABLE depot_delivery_daily (
    depot_id INTEGER,
    depot_name VARCHAR,
    delivered BIGINT,
    on_time BIGINT,
    fee_total DECIMAL(12, 2)
);
