-- Step 1 of the quarter: check the readings, and work out what went through each meter.
DELIMITER $$

-- Cubic metres in one unit of the dials. The oldest meters count thousands of gallons or hundreds of cubic feet.
CREATE FUNCTION unit_factor(p_unit VARCHAR(5)) RETURNS DECIMAL(5,3) DETERMINISTIC
  RETURN CASE p_unit WHEN 'KGAL' THEN 4.54609 WHEN 'CCF' THEN 2.831685 WHEN NULL THEN 0 ELSE 1 END$$

-- Gardens: summer estimates are higher.
CREATE FUNCTION season(p_day DATE) RETURNS DECIMAL(2,1) DETERMINISTIC
  RETURN 1 + (MONTH(p_day) BETWEEN 5 AND 9) / 4 - (MONTH(p_day) IN (12, 1, 2)) / 20$$

CREATE PROCEDURE read_meters(p_from DATE, p_to DATE)
BEGIN
  DECLARE v_no_meter BOOL DEFAULT FALSE;
  DECLARE v_serial VARCHAR(12) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
  DECLARE v_unit VARCHAR(5);
  DECLARE v_acct, v_dials, v_index, v_units, v_estimate INT;
  DECLARE v_on, v_until DATE;
  DECLARE v_daily DECIMAL(9,3);
  DECLARE v_strikes INT DEFAULT 0;
  DECLARE c_meter CURSOR FOR
    SELECT serial, acct_no, dials, unit, start_index, fitted_on, LEAST(IFNULL(removed_on, p_to), p_to)
      FROM meter WHERE fitted_on <= p_to AND NOT removed_on <=> fitted_on
     ORDER BY serial;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_no_meter = TRUE;

  OPEN c_meter;
  meters: LOOP
    FETCH c_meter INTO v_serial, v_acct, v_dials, v_unit, v_index, v_on, v_until;
    IF v_no_meter THEN
      LEAVE meters;
    END IF;
    SET v_units = 0, v_daily = NULL;

    BEGIN
      DECLARE v_no_read, v_garbled BOOL DEFAULT FALSE;
      DECLARE v_read, v_seen, v_days, v_delta INT;
      DECLARE v_read_on DATE;
      DECLARE v_source, v_face, v_reason VARCHAR(10);
      -- On one day our own reader counts before a photo, and a photo before the customer's word.
      DECLARE c_read CURSOR FOR
        SELECT read_id, read_on, source, face FROM reading
         WHERE serial = v_serial AND read_on <= v_until
         ORDER BY read_on, FIELD(source, 'READER', 'PHOTO', 'CUSTOMER'), read_id DESC;
      DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_no_read = TRUE;
      DECLARE CONTINUE HANDLER FOR 1265, 1366 SET v_garbled = TRUE;

      OPEN c_read;
      readings: LOOP
        FETCH c_read INTO v_read, v_read_on, v_source, v_face;
        IF v_no_read THEN
          LEAVE readings;
        END IF;
        SET v_days = DATEDIFF(v_read_on, v_on);
        IF v_days <= 0 OR v_face IS NULL THEN
          ITERATE readings;
        END IF;

        SET v_reason = NULL, v_garbled = FALSE;
        SET v_seen = v_face;
        IF v_garbled THEN
          SET v_reason = 'GARBLED';
        ELSE
          -- Customers often copy the red tenths dial as well.
          IF v_seen >= POW(10, v_dials) THEN
            SET v_seen = v_seen / 10;
          END IF;
          SET v_delta = v_seen - v_index;
          -- The dials have gone round if the step past zero is a small one.
          IF v_delta < -0.8 * POW(10, v_dials) THEN
            SET v_delta = v_delta + POW(10, v_dials);
          END IF;
          IF v_delta < 0 THEN
            SET v_reason = 'BACKWARDS';
          ELSEIF v_delta > 3 * v_daily * v_days + 2 AND v_source <> 'READER' THEN
            -- The third high reading of a meter is believed: it is probably a leak.
            SET v_strikes = v_strikes + 1;
            IF v_strikes MOD 3 THEN
              SET v_reason = 'HIGH';
            END IF;
          END IF;
        END IF;

        IF v_reason IS NOT NULL THEN
          INSERT INTO read_query VALUES (v_read, v_reason, v_index + v_daily * v_days);
          ITERATE readings;
        END IF;
        IF v_read_on >= p_from THEN
          SET v_units = v_units + v_delta * LEAST(v_days, DATEDIFF(v_read_on, p_from)) / v_days;
        END IF;
        SET v_daily = IFNULL((2 * v_daily + v_delta / v_days) / 3, v_delta / v_days);
        SET v_index = v_seen, v_on = v_read_on;
      END LOOP;
      CLOSE c_read;
    END;

    -- Estimate the days since the last good reading, unless it is under a week old.
    SET v_estimate = 0;
    IF DATEDIFF(v_until, v_on) >= 7 AND v_until >= p_from THEN
      SET v_estimate = IFNULL(v_daily, 0.35) * DATEDIFF(v_until, GREATEST(v_on, p_from)) * season(v_until);
    END IF;
    INSERT INTO meter_use
    VALUES (v_serial, v_acct, v_index, v_on, v_daily, v_units, v_estimate, (v_units + v_estimate) * unit_factor(v_unit));
  END LOOP;
  CLOSE c_meter;
END$$

DELIMITER ;
