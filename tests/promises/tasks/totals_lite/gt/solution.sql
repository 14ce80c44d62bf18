DROP TABLE IF EXISTS totals;
CREATE TABLE totals AS SELECT shop, sum(amount) AS total FROM sales GROUP BY shop;
