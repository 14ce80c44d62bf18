-- 待遇政策。改动须经待遇科会签。
DELIMITER $$

-- 住院天数：算头不算尾，至少一天
CREATE FUNCTION fn_days(p_in DATETIME, p_out DATETIME) RETURNS INT DETERMINISTIC
  RETURN GREATEST(TIMESTAMPDIFF(HOUR, p_in, p_out) / 24, 1)$$

-- 住院起付线：年内第二次起逐次递减，退休人员打七五折
CREATE FUNCTION fn_deductible(p_grade INT, p_category VARCHAR(4), p_stays INT) RETURNS INT DETERMINISTIC
BEGIN
  DECLARE v_line INT;
  CASE p_grade
    WHEN 1 THEN SET v_line = 250;
    WHEN 2 THEN SET v_line = 550;
    WHEN 3 THEN SET v_line = 1050;
  END CASE;
  WHILE p_stays > 0 AND v_line > 200 DO
    SET v_line = v_line / 2, p_stays = p_stays - 1;
  END WHILE;
  IF p_category = '退休' THEN
    SET v_line = v_line * 75e-2;
  END IF;
  RETURN v_line;
END$$

-- 报销比例的加减点
CREATE FUNCTION fn_points(p_birth DATE, p_joined DATE, p_day DATE, p_city CHAR(8)) RETURNS DECIMAL(3,2) DETERMINISTIC
BEGIN
  DECLARE v_points DECIMAL(3,2) DEFAULT 0;
  -- 连续参保每满一年加半个点，最多 4 个点
  SET v_points = LEAST(TIMESTAMPDIFF(YEAR, p_joined, p_day), 8) * 0.005;
  SET v_points = v_points + IF(TIMESTAMPDIFF(YEAR, p_birth, p_day) < 70, 0, 0.03);
  IF p_city <> '本市' THEN
    SET v_points = v_points - 0.1;
  END IF;
  RETURN v_points;
END$$

-- 住院统筹：按年内累计的合规费用分段报销，最高一段以上不报
CREATE FUNCTION fn_pool(p_category VARCHAR(4), p_before DECIMAL(10,2), p_amount DECIMAL(10,2), p_points DECIMAL(3,2))
  RETURNS DECIMAL(10,2) READS SQL DATA
BEGIN
  DECLARE v_end BOOL DEFAULT FALSE;
  DECLARE v_upto, v_part DECIMAL(10,2);
  DECLARE v_from DECIMAL(10,2) DEFAULT p_before;
  DECLARE v_ratio DECIMAL(3,2);
  DECLARE v_pay DECIMAL(10,2) DEFAULT 0;
  DECLARE c_band CURSOR FOR SELECT upto, ratio FROM band WHERE category = p_category AND upto > p_before ORDER BY upto;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_end = TRUE;
  OPEN c_band;
  REPEAT
    FETCH c_band INTO v_upto, v_ratio;
    SET v_part = LEAST(p_amount, v_upto - v_from);
    SET v_pay = v_pay + v_part * LEAST(v_ratio + p_points, 0.95);
    SET p_amount = p_amount - v_part, v_from = v_upto;
  UNTIL v_end OR p_amount <= 0 END REPEAT;
  CLOSE c_band;
  RETURN v_pay;
END$$

-- 逐条费用对目录，得出总费用和合规费用
CREATE PROCEDURE sp_price(p_visit INT, p_day DATE, p_days INT, OUT o_total DECIMAL(10,2), OUT o_scope DECIMAL(10,2))
BEGIN
  DECLARE v_end BOOL DEFAULT FALSE;
  DECLARE v_code VARCHAR(10);
  DECLARE v_class CHAR(4);
  DECLARE v_qty DECIMAL(6,1);
  DECLARE v_pack INT;
  DECLARE v_price, v_unit DECIMAL(9,3);
  DECLARE v_pct DECIMAL(5,2);
  DECLARE v_cap, v_amount, v_allowed DECIMAL(10,2);
  DECLARE c_fee CURSOR FOR SELECT item_code, qty, pack, price FROM fee WHERE visit_id = p_visit ORDER BY fee_id;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_end = TRUE;
  SET o_total = 0, o_scope = 0;
  OPEN c_fee;
  fees: LOOP
    FETCH c_fee INTO v_code, v_qty, v_pack, v_price;
    IF v_end THEN
      LEAVE fees;
    END IF;
    SET v_unit = v_price / IFNULL(v_pack, 1);  -- 拆零
    SET v_amount = v_unit * v_qty;
    SET o_total = o_total + v_amount;
    BEGIN
      -- 目录外的项目全自费
      DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_pct = 100;
      SELECT item_class, self_pct, price_cap INTO v_class, v_pct, v_cap FROM catalog
       WHERE item_code = v_code AND p_day BETWEEN valid_from AND IFNULL(valid_to, p_day);
    END;
    IF v_code LIKE 'cw%' AND v_qty > p_days THEN  -- 床位费不超过住院天数
      SET v_qty = p_days;
    END IF;
    SET v_allowed = IF(v_unit > v_cap, v_cap, v_unit) * v_qty;
    IF v_class = '甲' THEN
      SET o_scope = o_scope + v_allowed;
    ELSEIF v_class <> '丙' THEN
      SET o_scope = o_scope + v_allowed * (100 - IFNULL(v_pct, 10)) * 0.01;
    END IF;
  END LOOP;
  CLOSE c_fee;
END$$

-- 家庭共济：本人账户不够时，从余额最多的家人扣起，最多动用两人，每人留 100 元
CREATE PROCEDURE sp_family(p_person INT, p_family INT, INOUT io_due DECIMAL(10,2), OUT o_taken DECIMAL(10,2))
BEGIN
  DECLARE v_round INT DEFAULT 0;
  DECLARE v_donor INT;
  DECLARE v_take DECIMAL(10,2);
  DECLARE EXIT HANDLER FOR NOT FOUND BEGIN END;
  SET o_taken = 0;
  WHILE io_due > 0 AND v_round < 2 DO
    SELECT y.person_id, LEAST(io_due, (y.balance - 100) / 2) INTO v_donor, v_take
      FROM person_year y JOIN insured i USING (person_id)
     WHERE i.family_id = p_family AND y.person_id <> p_person AND y.balance > 100
     ORDER BY y.balance DESC, i.birth, y.person_id LIMIT 1;
    UPDATE person_year SET balance = balance - v_take WHERE person_id = v_donor;
    SET io_due = io_due - v_take, o_taken = o_taken + v_take, v_round = v_round + 1;
  END WHILE;
END$$

DELIMITER ;
