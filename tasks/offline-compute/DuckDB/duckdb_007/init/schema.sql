CREATE TABLE ods_logger_stint (shipment_id INTEGER, logger_id INTEGER, attached_at TIMESTAMP, detached_at TIMESTAMP);
COMMENT ON COLUMN ods_logger_stint.detached_at IS '不含该时刻';
CREATE TABLE ods_reading (logger_id INTEGER, read_at TIMESTAMP, reading DECIMAL(6, 2));
CREATE TABLE dim_logger (logger_id INTEGER, model VARCHAR, firmware VARCHAR);
CREATE TABLE qa_calibration (logger_id INTEGER, setup VARCHAR, bath_celsius DECIMAL(4, 1), reading DECIMAL(6, 2));
CREATE TABLE dim_carrier (carrier_id INTEGER, carrier_name VARCHAR);
CREATE TABLE shipment_release (
    shipment_id INTEGER, blind_minutes INTEGER, excursion_minutes INTEGER, mkt_celsius DOUBLE, decision VARCHAR
);
