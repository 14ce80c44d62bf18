ALTER TABLE dim.store_history CREATE TAG month_close;
