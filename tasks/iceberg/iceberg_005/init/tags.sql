ALTER TABLE lake.shipments CREATE TAG before_v2;
