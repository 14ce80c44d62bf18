CREATE TEMPORARY TABLE till (shop text, cents integer, day date);
\copy till FROM 'incoming/till.csv' CSV HEADER
DROP TABLE IF EXISTS takings;
CREATE TABLE takings AS SELECT shop, sum(cents) AS cents FROM till WHERE day = :'day' GROUP BY shop;
