SET NAMES utf8mb4 COLLATE utf8mb4_general_ci;
SET sql_mode = 'NO_ENGINE_SUBSTITUTION';
DELIMITER $$

-- Terms: COD, N<days>, EOM, EOM+<days>, M<months>. Anything else is 30 days.
CREATE FUNCTION fn_due(p_terms VARCHAR(12), p_date DATE) RETURNS DATE DETERMINISTIC
BEGIN
  DECLARE v_n INT DEFAULT 30;
  DECLARE v_due DATE;
  IF p_terms = 'COD' THEN
    RETURN p_date;
  ELSEIF p_terms LIKE 'EOM' THEN
    SET v_due = LAST_DAY(p_date);
  ELSEIF p_terms LIKE 'EOM%' THEN
    SET v_n = SUBSTRING_INDEX(p_terms, '+', -1) + 0;
    SET v_due = LAST_DAY(p_date) + INTERVAL IF(v_n, v_n, 10) DAY;
  ELSEIF LEFT(p_terms, 1) = 'M' THEN
    SET v_n = SUBSTRING(p_terms, 2) + 0;
    SET v_due = p_date + INTERVAL v_n MONTH;
  ELSE
    IF LOCATE('N', p_terms) THEN
      SET v_n = REPLACE(SUBSTRING(p_terms, LOCATE('N', p_terms) + 1), 'ET', '') + 0;
    END IF;
    SET v_due = p_date + INTERVAL v_n DAY;
  END IF;
  -- weekends move to the Monday
  IF DAYOFWEEK(v_due) > 5 THEN
    SET v_due = v_due + INTERVAL (7 - WEEKDAY(v_due)) DAY;
  END IF;
  RETURN v_due;
END$$

-- Foreign amount to EUR at the latest rate.
CREATE FUNCTION fn_eur(p_amt DECIMAL(12,2), p_ccy CHAR(3), p_day DATE) RETURNS DECIMAL(12,2) READS SQL DATA
BEGIN
  DECLARE v_rate DECIMAL(10,4) DEFAULT 1;
  DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN END;
  IF p_ccy <> 'EUR' THEN
    SELECT per_eur INTO v_rate FROM fx_rate
     WHERE ccy = p_ccy AND rate_date <= p_day ORDER BY rate_date DESC LIMIT 1;
  END IF;
  RETURN p_amt / v_rate;
END$$

-- '12x330ml' -> 12. Loose goods count as 1.
CREATE FUNCTION fn_pack(p_pack VARCHAR(16)) RETURNS TINYINT UNSIGNED DETERMINISTIC
BEGIN
  IF p_pack NOT LIKE '%x%' THEN
    RETURN 1;
  END IF;
  RETURN GREATEST(SUBSTRING_INDEX(p_pack, 'x', 1) + 0, 1);
END$$

-- Best tier reached in a scheme. Rules without a region hold everywhere.
CREATE FUNCTION fn_tier(p_scheme VARCHAR(12), region VARCHAR(10), p_units INT, p_day DATE)
  RETURNS DECIMAL(5,2) READS SQL DATA
BEGIN
  RETURN (SELECT r.pct FROM rebate_rule r
           WHERE r.scheme = p_scheme
             AND (r.region = region OR IFNULL(region, '') = '' OR r.region = '*')
             AND NOT p_units < IFNULL(min_units, 0)
             AND IFNULL(valid_to, p_day) >= p_day
           ORDER BY min_units DESC, valid_to, rule_id LIMIT 1);
END$$

CREATE FUNCTION fn_has(p_flags VARCHAR(40), p_flag VARCHAR(10)) RETURNS TINYINT DETERMINISTIC
  RETURN FIND_IN_SET(p_flag, REPLACE(p_flags, ';', ',')) > 0$$

-- Invoice numbers must be gapless (tax audit 2014).
CREATE TRIGGER me_invoice_bi BEFORE INSERT ON me_invoice FOR EACH ROW
BEGIN
  SET @inv_seq = @inv_seq + 1;
  SET NEW.inv_no = CONCAT(DATE_FORMAT(NEW.doc_date, '%y%m'), '-', LPAD(@inv_seq, 3, '0'), IF(NEW.net < 0, 'C', ' '));
  SET NEW.due_date = fn_due((SELECT terms FROM customer WHERE cust_id = NEW.cust_id), NEW.doc_date);
END$$

-- Dunning letters go out on the 3rd, or a month after the last one for level 1.
CREATE TRIGGER me_statement_bu BEFORE UPDATE ON me_statement FOR EACH ROW
BEGIN
  IF NEW.dunning <> OLD.dunning THEN
    SET NEW.letter_on = IF(NEW.dunning = 1, @me_end + INTERVAL 1 MONTH, @me_end + INTERVAL 3 DAY);
  END IF;
END$$

-- Works council agreement 2018: no paid week under 5 EUR.
CREATE TRIGGER me_commission_bi BEFORE INSERT ON me_commission FOR EACH ROW
BEGIN
  IF NEW.commission BETWEEN 0 AND 5 THEN
    SET NEW.commission = 5;
  END IF;
  IF NEW.avg_disc < 5 THEN
    SET NEW.points = NEW.points + 1;
  END IF;
END$$

-- Every rebate pays at least 1.25 percent (sales promise, autumn 2017).
CREATE TRIGGER me_rebate_bi BEFORE INSERT ON me_rebate FOR EACH ROW
BEGIN
  IF NEW.pct < 1.25 THEN
    SET NEW.pct = 1.25;
  END IF;
END$$

DELIMITER ;
