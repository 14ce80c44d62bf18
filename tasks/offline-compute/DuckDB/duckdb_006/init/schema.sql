CREATE TABLE ods_scan (scan_id INTEGER, host_id INTEGER, started_at TIMESTAMP, state VARCHAR);
CREATE TABLE ods_scan_package (scan_id INTEGER, package VARCHAR, version VARCHAR);
CREATE TABLE dim_advisory (advisory_id VARCHAR, package VARCHAR, withdrawn_on DATE);
CREATE TABLE dim_advisory_range (advisory_id VARCHAR, introduced VARCHAR, fixed VARCHAR);
COMMENT ON COLUMN dim_advisory_range.fixed IS 'Null while every later version is affected';
CREATE TABLE ods_waiver (advisory_id VARCHAR, host_id INTEGER);
COMMENT ON COLUMN ods_waiver.host_id IS 'Null for the whole fleet';
CREATE TABLE dim_host (host_id INTEGER, rack VARCHAR);
CREATE TABLE host_exposure (host_id INTEGER, advisory_id VARCHAR, installed VARCHAR, upgrade_to VARCHAR);
