-- A total is one number: rides times 2^32, plus cents.
SET group_concat_max_len = 4000000, sort_buffer_size = 128000000, tmp_table_size = 200000000;

CREATE TEMPORARY TABLE numbers (n INT PRIMARY KEY) AS
WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n < 999) SELECT n FROM counted;
CREATE TEMPORARY TABLE thousands (thousand INT PRIMARY KEY) AS SELECT n AS thousand FROM numbers WHERE n <= 86;

-- The map is cut into strips 64 m wide. A point is 4 bytes: 14 bits of y, 6 of x within its strip, and 12 of fare. A strip's
-- points run from south to north, 44 to a row, and the last row is filled up with points that lie beyond the map.
CREATE TEMPORARY TABLE whole_strips AS
SELECT x_m DIV 64 AS strip, COUNT(*) AS rides,
    GROUP_CONCAT(UNHEX(LPAD(HEX(y_m << 18 | x_m % 64 << 12 | fare_cents), 8, '0')) ORDER BY y_m SEPARATOR '') AS points
FROM rides GROUP BY 1;
CREATE TEMPORARY TABLE pieces (points VARBINARY(176)) AS
SELECT strip, n, RPAD(SUBSTRING(points, n * 176 + 1, 176), 176, X'FF') AS points
FROM whole_strips STRAIGHT_JOIN numbers ON n <= rides DIV 44;

-- Each row has the total of its strip's earlier rows. The sum over a row's points is written out, term by term.
CREATE TABLE strips (
    strip SMALLINT, last_y SMALLINT, earlier BIGINT, points VARBINARY(176) NOT NULL, PRIMARY KEY (strip, last_y, earlier)
);
SET @fares = REGEXP_REPLACE(
    (SELECT GROUP_CONCAT(n * 4 + 1) FROM numbers WHERE n < 44), '([0-9]+),?',
    '+ (CONV(HEX(MID(points, $1, 4)), 16, 10) & 4095) '
);
SET @sql = CONCAT('
    INSERT INTO strips
    SELECT strip, CONV(HEX(RIGHT(points, 4)), 16, 10) >> 18,
        SUM(total) OVER (PARTITION BY strip ORDER BY n ROWS UNBOUNDED PRECEDING) - total, points
    FROM (SELECT *, 44 * 4294967296 ', @fares, ' AS total FROM pieces LIMIT 1000000) AS summed
    ORDER BY strip, n');
PREPARE fill FROM @sql;
EXECUTE fill;

-- The total before each minute, as 7 bytes, 25 to a row.
CREATE TABLE minutes (line SMALLINT PRIMARY KEY, totals VARBINARY(175) NOT NULL);
INSERT INTO minutes
SELECT minute DIV 25, GROUP_CONCAT(UNHEX(LPAD(HEX(total), 14, '0')) ORDER BY minute SEPARATOR '')
FROM (
    SELECT minute, SUM(SUM(total)) OVER (ORDER BY minute ROWS UNBOUNDED PRECEDING) AS total
    FROM (
        SELECT TIMESTAMPDIFF(MINUTE, '2024-05-01', started_at) + 1 AS minute,
            COUNT(*) * 4294967296 + SUM(fare_cents) AS total
        FROM rides GROUP BY 1
        UNION ALL SELECT thousand * 1000 + n, 0 FROM thousands, numbers
    ) AS each_minute
    GROUP BY minute
) AS running
GROUP BY 1;

-- A long ride is listed under each quarter of a day in which it is overdue.
CREATE TABLE long_rides (
    quarter SMALLINT, ride_id MEDIUMINT, scooter_id SMALLINT, started INT, ended INT, PRIMARY KEY (quarter, ride_id)
);
INSERT INTO long_rides
SELECT (started + 14400) DIV 21600 + n, ride_id, scooter_id, started, started + seconds
FROM (
    SELECT *, TIMESTAMPDIFF(SECOND, '2024-05-01', started_at) AS started FROM rides WHERE seconds > 14400
) AS long_ones
STRAIGHT_JOIN numbers ON n <= 41 AND (started + 14400) DIV 21600 + n <= (started + seconds) DIV 21600
ORDER BY 1, 2;

-- @workload
-- The query is written out as text, since a table of strips or of positions would be read row by row.
-- @counted is 000,001,...,199, and @south_of and @inside add up those of a row's points that lie there.
SET @tenfold = '$10,$11,$12,$13,$14,$15,$16,$17,$18,$19,';
SET @counted = REGEXP_REPLACE(REGEXP_REPLACE('0,1,', '([0-9]+),', @tenfold), '([0-9]+),', @tenfold);
SET @point = 'CONV(HEX(MID(points, $1 * 4 + 1, 4)), 16, 10)';
SET @term = REPLACE('+ IF(<test>, 4294967296 + (<point> & 4095), 0)', '<point>', @point);
SET @south_of = REGEXP_REPLACE(LEFT(@counted, 176), '([0-9]+),', REPLACE(@term, '<test>', CONCAT(@point, ' >> 18 < <y>')));
SET @inside = REGEXP_REPLACE(LEFT(@counted, 176), '([0-9]+),', REPLACE(@term, '<test>', CONCAT(
    @point, ' >> 18 BETWEEN ${south} AND ${north} - 1 AND strip * 64 + (', @point, ' >> 12 & 63) BETWEEN ${west} AND ${east} - 1'
)));

-- A strip that lies wholly between west and east needs one row at the north edge, and one at the south.
SET @w = ${west} DIV 64, @e = (${east} - 1) DIV 64;
SET @edge = 'COALESCE((SELECT <sum> FROM strips WHERE strip = $1 AND last_y >= <y> ORDER BY last_y, earlier LIMIT 1), 0)';
SET @whole = REPLACE(@edge, '<sum>', CONCAT('earlier ', @south_of));
SET @middle = REGEXP_REPLACE(SUBSTRING(@counted, @w * 4 + 5, (@e - @w - 1) * 4), '([0-9]+),', CONCAT(
    ' + ', REPLACE(@whole, '<y>', '${north}'), ' - ', REPLACE(@whole, '<y>', '${south}')
));
-- The strip at either side is read from south to north.
SET @sides = REGEXP_REPLACE(CONCAT(@w, ',', @e, ','), '([0-9]+),', CONCAT(
    ' + COALESCE((SELECT SUM(', @inside, ') FROM strips WHERE strip = $1 AND last_y BETWEEN ${south} AND ${north} - 1), 0)',
    ' + ', REPLACE(REPLACE(@edge, '<sum>', @inside), '<y>', '${north}')
));
SET @sql = CONCAT('SET @zone = CAST(0 AS DECIMAL(30))', @middle, @sides);
PREPARE add_up FROM @sql;
EXECUTE add_up;
DELETE FROM zone_totals;
INSERT INTO zone_totals VALUES (@zone DIV 4294967296, @zone % 4294967296);

SET @from = TIMESTAMPDIFF(MINUTE, '2024-05-01', '${from_time}'), @to = TIMESTAMPDIFF(MINUTE, '2024-05-01', '${to_time}');
SELECT CAST(CONV(HEX(SUBSTRING(totals, @from % 25 * 7 + 1, 7)), 16, 10) AS SIGNED) INTO @before
FROM minutes WHERE line = @from DIV 25;
SELECT CAST(CONV(HEX(SUBSTRING(totals, @to % 25 * 7 + 1, 7)), 16, 10) AS SIGNED) - @before INTO @period
FROM minutes WHERE line = @to DIV 25;
DELETE FROM period_totals;
INSERT INTO period_totals VALUES (@period DIV 4294967296, @period % 4294967296);

DELETE FROM overdue_rides;
INSERT INTO overdue_rides
SELECT ride_id, scooter_id, (@to * 60 - started) DIV 60
FROM long_rides WHERE quarter = @to DIV 360 AND started <= @to * 60 - 14400 AND ended > @to * 60;
