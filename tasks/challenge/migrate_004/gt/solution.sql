DROP TABLE IF EXISTS att_day, pay_piece, pay_slip, pay_error, w_day, w_piece, w_pay;
DROP PROCEDURE IF EXISTS build_attendance;
SET @first = DATE '${month}-01', @last = LAST_DAY('${month}-01');

-- 每人每天的班次。没有生效日的排班在 PostgreSQL 的 DESC 里排最前；所有代码都区分大小写。
CREATE TABLE w_day (PRIMARY KEY (emp_id, d))
WITH RECURSIVE days AS (SELECT CAST(@first AS DATE) AS d UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < @last),
chosen AS (
  SELECT e.emp_id, badge, d,
         SUBSTRING_INDEX(SUBSTRING_INDEX(pattern, ',', DATEDIFF(d, IFNULL(from_date, hired))
           % (CHAR_LENGTH(pattern) - CHAR_LENGTH(REPLACE(pattern, ',', '')) + 1) + 1), ',', -1) AS wanted,
         ROW_NUMBER() OVER (PARTITION BY e.emp_id, d ORDER BY from_date IS NULL DESC, from_date DESC, roster_id DESC) AS place
  FROM emp e JOIN days ON d >= hired AND d <= IFNULL(left_on, d)
  LEFT JOIN roster r ON r.emp_id = e.emp_id AND IFNULL(from_date, d) <= d),
planned AS (
  SELECT emp_id, badge, d, code, break_min, TIMESTAMP(d) + INTERVAL start_min MINUTE AS t0,
         TIMESTAMP(d) + INTERVAL end_min + 1440 * (end_min <= start_min) MINUTE AS t1
  FROM chosen LEFT JOIN shift ON code = wanted COLLATE utf8mb4_0900_bin WHERE place = 1),
leaves AS (SELECT emp_id, from_at, IFNULL(to_at, TIMESTAMP '2999-01-01 00:00:00') AS to_at FROM leave_req WHERE NOT state <=> '驳回'),
-- 把班次在每张假条的起止处切开，每一段要么全在假内，要么全在假外。
cuts AS (
  SELECT emp_id, d, t0 AS at FROM planned UNION SELECT emp_id, d, t1 FROM planned
  UNION SELECT emp_id, d, from_at FROM planned JOIN leaves USING (emp_id) WHERE from_at BETWEEN t0 AND t1
  UNION SELECT emp_id, d, to_at FROM planned JOIN leaves USING (emp_id) WHERE to_at BETWEEN t0 AND t1),
segments AS (
  SELECT emp_id, d, at, LEAD(at) OVER (PARTITION BY emp_id, d ORDER BY at) AS until,
         EXISTS (SELECT 1 FROM leave_req l WHERE l.emp_id = c.emp_id AND NOT state <=> '驳回' AND from_at <= at AND (to_at > at OR to_at IS NULL)) AS away
  FROM cuts c),
due AS (
  SELECT emp_id, d, SUM(IF(away, TIMESTAMPDIFF(MINUTE, at, until), NULL)) AS leave_min,
         MIN(IF(away, NULL, at)) AS due0, MAX(IF(away, NULL, until)) AS due1
  FROM segments WHERE until IS NOT NULL GROUP BY emp_id, d)
SELECT * FROM planned LEFT JOIN due USING (emp_id, d);

CREATE TABLE att_day (
  emp_id INT, work_date DATE, shift_code VARCHAR(4), first_in DATETIME, last_out DATETIME, plan_min INT, leave_min INT,
  late_min INT, ot_min INT, remark VARCHAR(40), PRIMARY KEY (emp_id, work_date));
DELIMITER $$
CREATE PROCEDURE build_attendance()
BEGIN
  DECLARE done BOOL DEFAULT 0;
  DECLARE v_emp, v_before, v_break, v_leave, v_late, v_free INT;
  DECLARE v_badge, v_code, v_excused VARCHAR(8);
  DECLARE v_day DATE;
  DECLARE v_t0, v_t1, v_due0, v_due1, v_in, v_out, v_used DATETIME;
  DECLARE c CURSOR FOR SELECT emp_id, badge, d, code, break_min, t0, t1, leave_min, due0, due1 FROM w_day ORDER BY emp_id, d;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1;
  START TRANSACTION;
  OPEN c;
  days: LOOP
    FETCH c INTO v_emp, v_badge, v_day, v_code, v_break, v_t0, v_t1, v_leave, v_due0, v_due1;
    IF done THEN LEAVE days; END IF;
    IF NOT v_emp <=> v_before THEN SET v_before = v_emp, v_used = '1900-01-01', v_free = 2; END IF;
    SELECT MIN(punch_at), MAX(punch_at) INTO v_in, v_out FROM punch
     WHERE badge = v_badge AND badge = v_badge COLLATE utf8mb4_0900_bin AND punch_at > v_used
       AND punch_at BETWEEN IFNULL(v_t0 - INTERVAL 2 HOUR, v_day + INTERVAL 6 HOUR)
                        AND IFNULL(v_t1 + INTERVAL 17999 SECOND, v_day + INTERVAL 22 HOUR);
    IF v_code IS NULL THEN
      IF TIMESTAMPDIFF(HOUR, v_in, v_out) >= 2 THEN
        INSERT INTO att_day (emp_id, work_date, first_in, last_out, ot_min, remark)
        VALUES (v_emp, v_day, v_in, v_out, LEAST(TIMESTAMPDIFF(HOUR, v_in, v_out), 8) * 60, '休息日加班');
        SET v_used = v_out;
      END IF;
      ITERATE days;
    END IF;
    -- PostgreSQL 的 greatest 和 least 跳过 NULL。
    SET v_used = IFNULL(v_out, v_used), v_out = NULLIF(v_out, v_in), v_excused = NULL;
    SET v_late = IFNULL(GREATEST(TIMESTAMPDIFF(SECOND, v_due0, v_in) + 30, 0) DIV 60, 0);
    IF v_late BETWEEN 1 AND 10 AND v_free > 0 THEN SET v_free = v_free - 1, v_late = 0, v_excused = '豁免'; END IF;
    INSERT INTO att_day VALUES (
      v_emp, v_day, v_code, v_in, v_out, TIMESTAMPDIFF(MINUTE, v_t0, v_t1) - v_break, v_leave, v_late,
      IFNULL(GREATEST(TIMESTAMPDIFF(SECOND, v_t1, v_out), 0) DIV 1800 * 30, 0),
      CONCAT_WS('、', IF(DATE(v_t1) > v_day, '夜班', NULL), v_excused,
                CASE WHEN v_due0 IS NULL THEN '全天假' WHEN v_in IS NULL THEN '旷工'
                     WHEN v_out < v_due1 THEN CONCAT('早退', TIME_FORMAT(TIMEDIFF(v_due1, v_out), '%k:%i')) END));
  END LOOP;
  COMMIT;
END$$
DELIMITER ;
CALL build_attendance();

CREATE TABLE w_piece
WITH latest AS (
  SELECT emp_id, item COLLATE utf8mb4_0900_bin AS item, qty, qty NOT REGEXP '^ *[+-]?[0-9]+ *$' AS bad,
         ROW_NUMBER() OVER (PARTITION BY emp_id, work_date, item COLLATE utf8mb4_0900_bin ORDER BY rec_id DESC) AS place
  FROM piece WHERE work_date BETWEEN @first AND @last),
summed AS (
  SELECT emp_id, item, MAX(bad) AS bad, SUM(IF(bad, NULL, CAST(TRIM(qty) AS DECIMAL(6)))) AS qty
  FROM latest WHERE place = 1 GROUP BY emp_id, item),
tiers AS (
  SELECT item COLLATE utf8mb4_0900_bin AS item, min_qty, price,
         LEAD(min_qty, 1, 9999999) OVER (PARTITION BY item COLLATE utf8mb4_0900_bin ORDER BY min_qty) AS max_qty
  FROM piece_rate)
SELECT s.emp_id, s.item, bad, qty, SUM(ROUND((LEAST(qty, max_qty) - min_qty) * price, 2)) AS amount
FROM summed s LEFT JOIN tiers t ON t.item = s.item AND min_qty < qty GROUP BY s.emp_id, s.item, bad, qty;

-- 序列不随子事务回滚，所以算薪失败的人也占一个编号。
CREATE TABLE w_pay
WITH RECURSIVE att AS (
  SELECT emp_id, IFNULL(SUM(plan_min), 0) AS plan, IFNULL(SUM(leave_min), 0) AS on_leave, SUM(remark LIKE '%旷工') AS absent,
         SUM(remark LIKE '夜班%' AND last_out IS NOT NULL) AS nights, SUM(ot_min * IF(shift_code IS NULL, 4, 3) DIV 2) DIV 60 AS ot_hours,
         SUM((late_min + 14) DIV 15) AS late_units, MIN(late_min = 0 AND leave_min IS NULL) AS perfect
  FROM att_day GROUP BY emp_id),
items AS (
  SELECT emp_id, SUBSTRING_INDEX(x, ':', 1) AS name, n, IF(x LIKE '%:%', LEAST(CAST(SUBSTRING_INDEX(x, ':', -1) AS UNSIGNED), 2000), 2000) AS amount
  FROM emp, JSON_TABLE(CONCAT('["', REPLACE(deductions, ';', '","'), '"]'), '$[*]' COLUMNS (n FOR ORDINALITY, x VARCHAR(40) PATH '$')) j
  WHERE deductions <> ''),
deducted AS (
  SELECT emp_id, SUM(amount) AS deducted
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY emp_id, name ORDER BY n DESC) AS place FROM items) i WHERE place = 1 GROUP BY emp_id),
a AS (
  SELECT e.*, att.plan, absent, nights, ot_hours, late_units, perfect, bad, piece_pay, IFNULL(deducted, 0) AS deducted,
         100 + ROW_NUMBER() OVER (ORDER BY workshop IS NULL DESC, workshop COLLATE utf8mb4_0900_bin DESC, badge COLLATE utf8mb4_0900_bin) AS seq,
         ROUND(base_pay / 174, 2) AS hourly, TIMESTAMPDIFF(MONTH, hired, @last) AS months,
         IF(DAY(@last) >= DAY(hired), 0, DAY(LAST_DAY(hired))) + DAY(@last) - DAY(hired) AS days,
         ROUND(base_pay * GREATEST(100 - 100 * on_leave DIV NULLIF(att.plan, 0), 40) * 0.01, 2) AS base
  FROM emp e JOIN att USING (emp_id) LEFT JOIN deducted USING (emp_id)
  LEFT JOIN (SELECT emp_id, MAX(bad) AS bad, SUM(amount) AS piece_pay FROM w_piece GROUP BY emp_id) p USING (emp_id)),
b AS (
  SELECT *, LEAST(ot_hours, 36) * hourly AS overtime,
         ROUND(IFNULL(LEAST(late_units * 10 + absent * 16 * hourly, base * 0.2), base * 0.2), 2) AS fine,
         LEAST(months DIV 12, 10) * 50 + nights * 12.5 + IF(perfect AND absent = 0, 200, 0) AS bonus
  FROM a),
c AS (SELECT *, base + overtime + IFNULL(piece_pay, 0) + bonus - fine AS gross FROM b),
d AS (SELECT *, ytd_taxable + gross - 5000 - deducted AS taxable FROM c),
f AS (
  SELECT *, IF(taxable >= 0, ROUND(GREATEST(GREATEST(taxable * 0.03, taxable * 0.1 - 2520, taxable * 0.2 - 16920) - ytd_tax, 0), 2), 0) AS tax FROM d)
SELECT emp_id, emp_name, workshop, seq, months, days, base, overtime, piece_pay, bonus, fine, tax, gross - tax AS net,
       CASE WHEN bad THEN '22P02' WHEN plan = 0 THEN '22012' WHEN base IS NULL THEN '23502' WHEN gross - tax < 1200 THEN '23514' END AS failure
FROM f;

CREATE TABLE pay_error SELECT emp_id, failure AS code FROM w_pay WHERE failure IS NOT NULL;

-- 中位数是双精度数，转整数时四舍六入五成双。
CREATE TABLE pay_piece
WITH kept AS (
  SELECT emp_id, item, qty, amount, ROW_NUMBER() OVER (PARTITION BY item ORDER BY qty IS NULL, qty) AS place, COUNT(qty) OVER (PARTITION BY item) AS n
  FROM w_piece JOIN w_pay USING (emp_id) WHERE failure IS NULL),
medians AS (SELECT item, AVG(qty) AS median FROM kept WHERE n > 0 AND place IN ((n + 1) DIV 2, n DIV 2 + 1) GROUP BY item)
SELECT emp_id, item, qty, amount, CAST(ROUND(CAST(qty - median AS DOUBLE)) AS SIGNED) AS vs_median FROM kept LEFT JOIN medians USING (item);

CREATE TABLE pay_slip
WITH ranked AS (
  SELECT *, RANK() OVER (PARTITION BY workshop ORDER BY piece_pay IS NULL DESC, piece_pay DESC) AS place FROM w_pay WHERE failure IS NULL)
SELECT emp_id, CONCAT(DATE_FORMAT(@first, '%y%m'), ' ', LPAD(seq, 4, '0')) AS slip_no, base, overtime, piece_pay,
       bonus + 88 * (place <= 3) AS bonus, fine, tax, net + 88 * (place <= 3) AS net, IF(place <= 3, place, NULL) AS place,
       CONCAT(emp_name, IFNULL(CONCAT('（', workshop, '）'), ''), '工龄',
              IF(months = 0 AND days = 0, '00:00:00', CONCAT_WS(' ',
                 IF(months >= 12, CONCAT(months DIV 12, IF(months DIV 12 = 1, ' year', ' years')), NULL),
                 IF(months % 12, CONCAT(months % 12, IF(months % 12 = 1, ' mon', ' mons')), NULL),
                 IF(days, CONCAT(days, IF(days = 1, ' day', ' days')), NULL))),
              '，实发', IF(net >= 10000, '#,###.##', TRIM(TRAILING '0' FROM FORMAT(net, 2))),
              IF(place <= 3, CONCAT('，奖金', CAST(bonus AS DECIMAL(8,2))), '')) AS note
FROM ranked;
