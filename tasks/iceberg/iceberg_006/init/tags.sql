ALTER TABLE dws.station_daily CREATE TAG before_backfill;
