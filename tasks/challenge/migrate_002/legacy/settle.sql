-- 年度重算。一次就诊一个事务，算不了的退回医院，不影响其他就诊。
DELIMITER $$

CREATE PROCEDURE sp_visit(p_visit INT, p_person INT)
BEGIN
  DECLARE v_step VARCHAR(4) DEFAULT '资格';
  DECLARE v_type CHAR(4);
  DECLARE v_category VARCHAR(4);
  DECLARE v_hosp, v_city VARCHAR(8);
  DECLARE v_tags VARCHAR(20);
  DECLARE v_diag, v_last_diag VARCHAR(3);
  DECLARE v_in, v_out, v_last_out DATETIME;
  DECLARE v_birth, v_joined, v_paid_to DATE;
  DECLARE v_family, v_grade, v_days, v_stays, v_errno INT;
  DECLARE v_line INT DEFAULT 0;
  DECLARE v_points DECIMAL(3,2);
  DECLARE v_total, v_scope, v_due, v_balance, v_clinic, v_clinic_paid, v_stay_sum, v_burden, v_major_paid DECIMAL(10,2);
  DECLARE v_pool, v_major, v_aid, v_own, v_shared DECIMAL(10,2) DEFAULT 0;
  DECLARE v_note VARCHAR(60);
  DECLARE EXIT HANDLER FOR SQLEXCEPTION, NOT FOUND
  BEGIN
    GET DIAGNOSTICS CONDITION 1 v_errno = MYSQL_ERRNO;
    ROLLBACK;
    INSERT INTO settle_reject VALUES (p_visit, v_errno, v_step);
  END;

  START TRANSACTION;
  SELECT v.visit_type, v.in_at, v.out_at, LEFT(v.diag, 3), h.hosp_code, h.grade, h.city
    INTO v_type, v_in, v_out, v_diag, v_hosp, v_grade, v_city
    FROM visit v JOIN hospital h ON h.hosp_code = v.hosp_code WHERE v.visit_id = p_visit;
  SELECT i.category, i.tags, i.family_id, i.birth, i.joined_on, i.paid_to,
         y.balance, y.stays, y.last_out, y.last_diag, y.clinic_sum, y.clinic_paid, y.stay_sum, y.burden, y.major_paid
    INTO v_category, v_tags, v_family, v_birth, v_joined, v_paid_to,
         v_balance, v_stays, v_last_out, v_last_diag, v_clinic, v_clinic_paid, v_stay_sum, v_burden, v_major_paid
    FROM insured i JOIN person_year y USING (person_id) WHERE person_id = p_person;
  -- 参保满三个月才享受待遇；断缴有一个月宽限，含最后一天
  IF v_in < v_joined + INTERVAL 3 MONTH OR v_in > v_paid_to + INTERVAL 1 MONTH THEN
    SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 5001;
  END IF;

  SET v_step = '计价';
  IF v_type = '住院' THEN
    SET v_days = fn_days(v_in, v_out);
  END IF;
  CALL sp_price(p_visit, DATE(v_in), v_days, v_total, v_scope);
  IF v_total <= 0 THEN
    SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 5002;
  END IF;
  SET v_scope = GREATEST(LEAST(v_scope, v_total), 0);
  SET @seq = @seq + 1;

  SET v_step = '统筹';
  SET v_points = fn_points(v_birth, v_joined, DATE(v_in), v_city);
  CASE
    WHEN v_type = '住院' THEN
      -- 15 天内因同一种病再住院，视同一次
      IF DATEDIFF(v_in, v_last_out) <= 15 AND v_diag = v_last_diag THEN
        SET v_note = '再入院';
      ELSE
        SET v_line = fn_deductible(v_grade, v_category, v_stays), v_stays = v_stays + 1;
      END IF;
      SET v_pool = fn_pool(v_category, v_stay_sum, GREATEST(v_scope - v_line, 0), v_points);
      UPDATE person_year
         SET stays = v_stays, last_out = v_out, last_diag = v_diag,
             stay_sum = stay_sum + v_scope, burden = burden + v_scope - v_pool,
             major_paid = GREATEST(major_paid, (burden - 8000) * IF(FIND_IN_SET('低保', v_tags), 0.65, 0.6))
       WHERE person_id = p_person;
      SELECT major_paid - v_major_paid INTO v_major FROM person_year WHERE person_id = p_person;
    WHEN v_type IN ('门诊', '急诊') THEN
      -- 门诊年度起付 300 元，封顶 1500 元；高血压、糖尿病不设起付线
      IF NOT (v_diag BETWEEN 'E10' AND 'E14' OR v_diag = 'I10') THEN
        SET v_line = LEAST(GREATEST(300 - v_clinic, 0), v_scope);
      END IF;
      SET v_pool = GREATEST(v_scope - v_line, 0) * (IFNULL(ELT(v_grade, 70, 60, 50), 40) + 100 * v_points) / 100;
      IF v_clinic_paid + v_pool > 1500 THEN
        SET v_pool = 1500 - v_clinic_paid, v_note = '门诊封顶';
      END IF;
      UPDATE person_year SET clinic_sum = clinic_sum + v_scope, clinic_paid = clinic_paid + v_pool WHERE person_id = p_person;
  END CASE;

  SET v_step = '支付';
  IF FIND_IN_SET('特困', v_tags) OR FIND_IN_SET('低保', v_tags) = 1 THEN  -- 医疗救助
    SET v_aid = TRUNCATE((v_scope - v_pool - v_major) * IF(v_tags LIKE '%特困%', 0.9, 0.7), 1);
  END IF;
  SET v_due = v_total - v_pool - v_major - v_aid;
  SET v_own = LEAST(v_due, v_balance), v_due = v_due - v_own;
  UPDATE person_year SET balance = balance - v_own WHERE person_id = p_person;
  CALL sp_family(p_person, v_family, v_due, v_shared);

  SET v_step = '出单';
  INSERT INTO settle_bill
  VALUES (p_visit, CONCAT(DATE_FORMAT(v_in, '%y%U'), '-', LPAD(@seq, 4, '0')), p_person, v_hosp, v_days, v_total, v_scope, v_line,
          v_pool, v_major, v_aid, v_own, v_shared, v_due,
          CONCAT_WS('；', v_note, CONCAT('日均', v_total / v_days), IF(v_shared, CONCAT('共济', v_shared), NULL)));
  COMMIT;
END$$

CREATE PROCEDURE sp_clear()
BEGIN
  INSERT INTO hosp_clear (hosp_code, bills, diags, avg_days, claimed, scope_pct, top_bills)
  SELECT b.hosp_code, COUNT(*), COUNT(DISTINCT v.diag), AVG(b.days), SUM(b.pool_pay + b.major_pay),
         100 * SUM(b.in_scope) / SUM(b.total),
         SUBSTRING_INDEX(GROUP_CONCAT(IF(b.cash > 0, b.bill_no, NULL) ORDER BY b.cash DESC, b.visit_id), ',', 3)
    FROM settle_bill b JOIN visit v USING (visit_id)
   GROUP BY b.hosp_code;

  -- 结余留用四成，超支分担三成，分担额不超过预算的一成
  UPDATE hosp_clear c JOIN hospital h USING (hosp_code)
     SET c.payable = IF(c.claimed <= h.budget, c.claimed + (h.budget - c.claimed) * 0.4,
                        h.budget + LEAST((c.claimed - h.budget) * 0.3, h.budget * 0.1));
  -- 预留 5% 质量保证金
  UPDATE hosp_clear SET deposit = IFNULL(payable, claimed) * 0.05, payable = payable - deposit;
  -- 合规费用占比最低的两家，另扣 2000 元
  UPDATE hosp_clear SET payable = payable - 2000 ORDER BY scope_pct, hosp_code LIMIT 2;
  UPDATE hosp_clear c JOIN hospital h USING (hosp_code)
     SET c.summary = CONCAT(RPAD(h.hosp_name, 6, '＊'), '应付', FORMAT(c.payable, 1), '元');
END$$

CREATE PROCEDURE sp_year(p_year INT)
BEGIN
  DECLARE v_end BOOL DEFAULT FALSE;
  DECLARE v_visit, v_person INT;
  -- 跨年住院算在出院的年度；先出院的先结算
  DECLARE c_visit CURSOR FOR
    SELECT v.visit_id, i.person_id FROM visit v LEFT JOIN insured i ON i.card_no = v.card_no
     WHERE IFNULL(v.out_at, v.in_at) BETWEEN MAKEDATE(p_year, 1) AND MAKEDATE(p_year, 365)
     ORDER BY v.out_at, v.visit_id;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET v_end = TRUE;
  SET @seq = 0, SESSION group_concat_max_len = 1000000;
  INSERT INTO person_year (person_id, balance) SELECT person_id, balance FROM insured;
  OPEN c_visit;
  visits: LOOP
    FETCH c_visit INTO v_visit, v_person;
    IF v_end THEN
      LEAVE visits;
    END IF;
    CALL sp_visit(v_visit, v_person);
  END LOOP;
  CLOSE c_visit;

  -- 个人账户按年初、年末的平均余额计息
  UPDATE person_year y JOIN insured i USING (person_id) SET y.interest = (y.balance + i.balance) / 2 * 0.015
   WHERE i.category NOT IN ('居民', '学生');
  CALL sp_clear();
END$$

DELIMITER ;
CALL sp_year(${year});
