CREATE TABLE ods.order_event_di (
  order_id BIGINT,
  event_type STRING,
  event_time STRING,
  detail STRING COMMENT 'JSON; the fields depend on the type'
) PARTITIONED BY (dt STRING COMMENT 'Day of arrival') STORED AS PARQUET;

CREATE TABLE ods.wms_label (
  label_no STRING,
  order_id BIGINT,
  parcel STRING,
  printed_at STRING
) COMMENT 'Parcels packed under each label; one printing goes on one box' STORED AS PARQUET;

CREATE TABLE dwd.order_fulfilment_acc (
  order_id BIGINT,
  amount DECIMAL(12,2),
  parcel_cnt INT,
  status STRING,
  created_at STRING,
  paid_at STRING,
  shipped_at STRING,
  delivered MAP<STRING,STRING> COMMENT 'Parcel, as the order numbers it, to delivery time',
  closed_at STRING
) PARTITIONED BY (dt STRING COMMENT 'Business date of closing, or 9999-12-31') STORED AS PARQUET;
