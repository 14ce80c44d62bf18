-- Steps 2 to 5 of the quarter: bills, the hardship fund, instalments and the readers' rounds.
DELIMITER $$

-- Rising blocks. Widths are for a full quarter, and each occupant after the second adds 4 m3 to the first block.
CREATE FUNCTION water_charge(p_tariff VARCHAR(6), p_m3 DECIMAL(9,1), p_days INT, p_occupants INT)
  RETURNS DECIMAL(11,2) READS SQL DATA
BEGIN
  DECLARE v_done BOOL DEFAULT FALSE;
  DECLARE v_block, v_width INT;
  DECLARE v_rate DECIMAL(6,3) DEFAULT 2.15;
  DECLARE v_part DECIMAL(9,1);
  DECLARE v_sum DECIMAL(11,2) DEFAULT 0;
  DECLARE c_block CURSOR FOR SELECT block_no, width_m3, rate FROM tariff_block WHERE tariff = p_tariff ORDER BY block_no;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_done = TRUE;
  OPEN c_block;
  FETCH c_block INTO v_block, v_width, v_rate;
  WHILE NOT v_done DO
    SET v_width = (v_width + IF(v_block = 1, 4 * GREATEST(p_occupants - 2, 0), 0)) * p_days / 91;
    SET v_part = IFNULL(LEAST(p_m3, v_width), p_m3);  -- the top block has no width
    SET v_sum = v_sum + v_part * v_rate, p_m3 = p_m3 - v_part;
    FETCH c_block INTO v_block, v_width, v_rate;
  END WHILE;
  CLOSE c_block;
  RETURN v_sum + p_m3 * v_rate;
END$$

-- The reference on the payment slip, with two check characters.
CREATE FUNCTION slip_ref(p_acct INT(6) UNSIGNED ZEROFILL, p_to DATE) RETURNS VARCHAR(20) DETERMINISTIC
BEGIN
  DECLARE v_ref VARCHAR(20) DEFAULT CONCAT(p_acct, '/', EXTRACT(YEAR_MONTH FROM p_to) MOD 10000);
  RETURN CONCAT(v_ref, '/', RPAD(CONV(CRC32(v_ref) MOD 97, 10, 36), 2, 'X'));
END$$

CREATE PROCEDURE make_bills(p_from DATE, p_to DATE)
BEGIN
  DECLARE v_done BOOL DEFAULT FALSE;
  DECLARE v_acct, v_occupants, v_flags, v_days, v_meters, v_read, v_guessed, v_bounces INT;
  DECLARE v_holder VARCHAR(40);
  DECLARE v_tariff VARCHAR(6);
  DECLARE v_basis CHAR(1);
  DECLARE v_opened DATE;
  DECLARE v_m3, v_sub DECIMAL(9,1);
  DECLARE v_yearly DECIMAL(7,2) DEFAULT 60;
  DECLARE v_sewer_rate DECIMAL(6,4) DEFAULT 1.5;
  DECLARE v_cap DECIMAL(7,2);
  DECLARE v_per_day DECIMAL(7,3);
  DECLARE v_forward, v_standing, v_water, v_sewer, v_relief, v_vat, v_paid DECIMAL(11,2);
  DECLARE c_acct CURSOR FOR
    SELECT acct_no, holder, tariff, occupants, flags, opened_on, brought_fwd FROM account WHERE opened_on <= p_to ORDER BY acct_no;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_done = TRUE;

  OPEN c_acct;
  accounts: LOOP
    SET v_done = FALSE;
    FETCH c_acct INTO v_acct, v_holder, v_tariff, v_occupants, v_flags, v_opened, v_forward;
    IF v_done THEN
      LEAVE accounts;
    END IF;
    SET v_days = DATEDIFF(p_to, GREATEST(v_opened, p_from)) + 1;

    SELECT COUNT(*), SUM(m3), SUM(units), SUM(estimated) INTO v_meters, v_m3, v_read, v_guessed FROM meter_use WHERE acct_no = v_acct;
    IF v_meters = 0 THEN
      -- No meter: a yearly volume is assessed from the size of the household.
      SET v_basis = 'U', v_m3 = IFNULL(ELT(v_occupants, 66, 110, 136, 165), 200) * v_days DIV 365;
    ELSE
      SET v_basis = IF(v_guessed > v_read DIV 2, 'E', 'A');
      -- Flats with their own meters are taken off the landlord's.
      SELECT SUM(u.m3) INTO v_sub FROM meter_use u JOIN account a USING (acct_no) WHERE a.parent_acct = v_acct;
      IF v_sub > v_m3 THEN
        SET v_basis = 'X', v_m3 = v_m3 / 4;
      ELSEIF v_sub THEN
        SET v_m3 = v_m3 - v_sub;
      END IF;
    END IF;

    -- An unknown tariff gets the default charges.
    SELECT standing, sewer_rate, cap INTO v_yearly, v_sewer_rate, v_cap FROM tariff
     WHERE tariff = v_tariff AND valid_from <= p_from ORDER BY valid_from DESC LIMIT 1;
    SET v_per_day = v_yearly / DAYOFYEAR(CONCAT(YEAR(p_to), '-12-31'));
    SET v_standing = v_per_day * v_days * GREATEST(v_meters, 1);
    SET v_water = water_charge(v_tariff, v_m3, v_days, v_occupants);
    -- Nine tenths of the water is taken to reach the sewer, in whole cubic metres.
    SET v_sewer = IF(v_flags & 1, 0, ROUND(v_m3 * 0.9) * v_sewer_rate);
    SET v_relief = 0;
    IF v_flags & 6 = 2 AND v_standing + v_water + v_sewer > v_cap / 4 THEN
      SET v_relief = v_standing + v_water + v_sewer - v_cap / 4;
    END IF;
    SET v_vat = IF(v_flags >> 2, TRUNCATE((v_standing + v_water) * 0.175, 2), 0);

    SELECT IFNULL(SUM(IF(bounced_on <= p_to, -7.5, amount)), 0), COUNT(bounced_on) INTO v_paid, v_bounces
      FROM payment WHERE ref = v_acct AND paid_on BETWEEN p_from AND p_to;

    INSERT INTO bill (acct_no, bill_ref, addressee, basis, days, m3, standing, water, sewer, relief, vat, paid, balance, message)
    VALUES (v_acct, slip_ref(v_acct, p_to),
            LEFT(CONCAT(UPPER(SUBSTRING_INDEX(v_holder, ' ', -1)), ' ', SUBSTRING_INDEX(v_holder, ' ', 1)), 14),
            v_basis, v_days, v_m3, v_standing, v_water, v_sewer, v_relief, v_vat, v_paid,
            v_forward + v_standing + v_water + v_sewer - v_relief + v_vat - v_paid,
            CONCAT(MAKE_SET((v_basis = 'E') + 2 * (v_bounces > 0) + 4 * (v_relief > 0), 'estimated', 'payment returned', 'capped'),
                   ' ', FORMAT(1000 * v_m3 / (v_days * NULLIF(v_occupants, 0)), 0), ' l/head/day'));
  END LOOP;
  CLOSE c_acct;
END$$

-- The fund is 2 percent of the quarter's water charges. It pays a third of a household's debt, up to 150,
-- starting with the largest households, for as long as the money lasts.
CREATE PROCEDURE share_hardship_fund()
BEGIN
  DECLARE v_acct, v_grant INT;
  DECLARE v_fund INT DEFAULT (SELECT SUM(water) * 0.02 FROM bill);
  DECLARE c_debt CURSOR FOR
    SELECT b.acct_no, LEAST(b.balance / 3, 150) FROM bill b JOIN account a USING (acct_no)
     WHERE NOT a.flags & 4 AND a.brought_fwd > 0 AND b.balance > 60
     ORDER BY -a.occupants, b.balance DESC, b.acct_no;
  DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
  OPEN c_debt;
  LOOP
    FETCH c_debt INTO v_acct, v_grant;
    IF v_grant <= v_fund THEN
      UPDATE bill SET hardship = v_grant, balance = balance - hardship, message = CONCAT_WS(';', message, 'grant')
       WHERE acct_no = v_acct;
      SET v_fund = v_fund - v_grant;
    END IF;
  END LOOP;
END$$

-- Monthly on the customer's pay day, in whole pounds. The last instalment takes the odd pence.
CREATE PROCEDURE plan_instalments(p_to DATE)
BEGIN
  DECLARE v_acct, v_pay_day, v_count, v_seq, v_each INT;
  DECLARE v_left DECIMAL(11,2);
  DECLARE v_due DATE;
  DECLARE c_plan CURSOR FOR
    SELECT b.acct_no, a.pay_day, b.balance FROM bill b JOIN account a USING (acct_no) WHERE a.flags & 8 AND b.balance >= 10;
  DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
  OPEN c_plan;
  LOOP
    FETCH c_plan INTO v_acct, v_pay_day, v_left;
    SET v_count = ELT(INTERVAL(v_left, 50, 200, 600) + 1, 2, 3, 6, 10);
    SET v_each = v_left / v_count, v_seq = 1;
    SET v_due = p_to + INTERVAL IFNULL(v_pay_day, 15) DAY;
    REPEAT
      -- The bank collects on working days only.
      IF WEEKDAY(v_due) >= 5 THEN
        SET v_due = v_due - INTERVAL WEEKDAY(v_due) - 4 DAY;
      END IF;
      INSERT INTO instalment VALUES (v_acct, v_seq, v_due, IF(v_seq = v_count, v_left, v_each));
      SET v_left = v_left - v_each, v_seq = v_seq + 1, v_due = v_due + INTERVAL 1 MONTH;
    UNTIL v_seq > v_count END REPEAT;
  END LOOP;
END$$

-- One row for each street with meters. A street is due a visit 13 weeks after its stalest reading.
CREATE PROCEDURE plan_rounds()
BEGIN
  DECLARE v_acct, v_unread INT;
  DECLARE v_street VARCHAR(30);
  DECLARE v_m3 DECIMAL(9,1);
  DECLARE c_bill CURSOR FOR
    SELECT b.acct_no, TRIM(a.street), b.basis = 'E', b.m3 FROM bill b JOIN account a USING (acct_no)
     WHERE b.basis <> 'u' ORDER BY a.opened_on, b.acct_no;
  BEGIN
    DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
    OPEN c_bill;
    LOOP
      FETCH c_bill INTO v_acct, v_street, v_unread, v_m3;
      INSERT INTO street_round VALUES (v_street, 1, v_unread, v_m3, v_acct, v_m3, NULL)
      ON DUPLICATE KEY UPDATE
        accounts = accounts + 1,
        unread = unread + v_unread,
        mean_m3 = (mean_m3 * accounts + v_m3) / (accounts + 1),
        top_m3 = GREATEST(top_m3, v_m3),
        top_acct = IF(v_m3 >= top_m3, v_acct, top_acct);
    END LOOP;
  END;
  UPDATE street_round s
     SET visit_week = (SELECT YEARWEEK(MIN(u.last_on) + INTERVAL 13 WEEK) FROM meter_use u JOIN account a USING (acct_no)
                        WHERE a.street = s.street AND u.estimated);
END$$

CREATE PROCEDURE run_quarter(p_to DATE)
BEGIN
  DECLARE v_from DATE DEFAULT p_to - INTERVAL 1 QUARTER + INTERVAL 1 DAY;
  CALL read_meters(v_from, p_to);
  CALL make_bills(v_from, p_to);
  CALL share_hardship_fund();
  CALL plan_instalments(p_to);
  CALL plan_rounds();
END$$

DELIMITER ;
CALL run_quarter('${quarter_end}');
