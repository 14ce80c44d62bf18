-- Month-end close. Cron runs:  mysql erp -e 'CALL month_end()'
-- 2011 hb first version / 2014 hb invoice numbers / 2017 tk rebates / 2019 ms bank import / 2024 moved to 8.4
SET NAMES utf8mb4 COLLATE utf8mb4_general_ci;
SET sql_mode = 'NO_ENGINE_SUBSTITUTION';
DELIMITER $$

CREATE PROCEDURE me_log(p_step VARCHAR(16), p_n INT)
  INSERT INTO me_run_log VALUES (p_step, IFNULL(p_n, -1))$$

-- ============================================================ 10: shipped lines
CREATE PROCEDURE me_10_lines(p_start DATE, p_end DATE)
BEGIN
  DROP TEMPORARY TABLE IF EXISTS t_line;
  CREATE TEMPORARY TABLE t_line (
    doc_no   VARCHAR(10) NOT NULL,
    line_no  SMALLINT NOT NULL,
    feed_id  INT NOT NULL,
    cust_id  INT NOT NULL,
    sku      VARCHAR(16) NOT NULL,
    category VARCHAR(20) NOT NULL,
    channel  ENUM('WEB','PHONE','EDI','COUNTER') NOT NULL,
    shipped  DATETIME NOT NULL,
    qty      INT NOT NULL,
    units    INT,
    price    DECIMAL(9,3) NOT NULL,
    disc     DECIMAL(4,2) NOT NULL,
    ccy      VARCHAR(4),
    vat_rate DECIMAL(4,2) NOT NULL,
    cost     DECIMAL(12,2),
    net      DECIMAL(12,2) NOT NULL DEFAULT 0,
    vat      DECIMAL(12,2) NOT NULL DEFAULT 0,
    PRIMARY KEY (doc_no, line_no));

  -- The warehouse resends lines after a scanner drop-out; the resend replaces the original.
  INSERT IGNORE INTO t_line (doc_no, line_no, feed_id, cust_id, sku, category, channel, shipped,
                             qty, units, price, disc, ccy, vat_rate, cost)
  SELECT TRIM(f.doc_no), f.line_no, f.feed_id, c.cust_id, IFNULL(p.sku, 'MISC'), p.category,
         IFNULL(f.channel, 'COUNTER'), f.shipped_at,
         f.qty, f.qty * fn_pack(p.pack), f.unit_price, f.disc_pct, f.ccy,
         CASE WHEN fn_has(c.flags, 'EXPORT') THEN 0
              WHEN p.vat_class = 'R' || p.vat_class = 2 THEN 7
              WHEN p.vat_class = 0 AND p.vat_class <> 'S' THEN 0
              ELSE 19 END,
         p.unit_cost
    FROM ship_feed f
    JOIN customer c ON c.acct_code = f.acct_code
    LEFT JOIN product p ON p.sku = f.sku
   WHERE f.shipped_at >= p_start AND f.shipped_at < p_end + INTERVAL 1 DAY
     AND f.doc_no NOT LIKE 'TEST_%'
   ORDER BY f.feed_id;
  CALL me_log('lines_loaded', ROW_COUNT());

  -- empty lines and staff purchases are not invoiced
  DELETE l FROM t_line l JOIN customer c USING (cust_id)
   WHERE l.qty = 0 OR NOT (fn_has(c.flags, 'STAFF') = 0 OR l.channel <> 'COUNTER');
  CALL me_log('lines_dropped', ROW_COUNT());

  -- key accounts get at least 5 percent
  UPDATE t_line l JOIN customer c USING (cust_id)
     SET l.disc = GREATEST(l.disc, 5)
   WHERE c.flags LIKE '%KEY%';
  CALL me_log('key_discount', ROW_COUNT());

  -- Austrian price list: a factor for each channel
  UPDATE t_line l JOIN customer c USING (cust_id)
     SET l.price = l.price * ELT(l.channel, 1.05, 1.15, 1.025, 0.95)
   WHERE c.region = 'AT';

  UPDATE t_line
     SET net  = fn_eur(qty * price * (100 - disc) * 0.01, ccy, shipped),
         vat  = net * vat_rate * 0.01,
         cost = cost * qty;
END$$

-- ============================================================ 20: invoices
CREATE PROCEDURE me_20_invoices()
BEGIN
  SET @inv_seq = 0;
  -- One invoice per delivery note, dated and due from its last shipment.
  INSERT INTO me_invoice (doc_no, cust_id, doc_date, channel, n_lines, net, vat, cost)
  SELECT l.doc_no, l.cust_id, DATE(l.shipped), l.channel, 1, l.net, l.vat, l.cost
    FROM t_line l
   ORDER BY l.shipped, l.feed_id
  ON DUPLICATE KEY UPDATE
    n_lines  = n_lines + 1,
    doc_date = GREATEST(doc_date, VALUES(doc_date)),
    due_date = IF(VALUES(doc_date) > doc_date OR me_invoice.net <= 0, VALUES(due_date), due_date),
    net      = me_invoice.net + VALUES(net),
    vat      = me_invoice.vat + VALUES(vat),
    cost     = me_invoice.cost + VALUES(cost),
    channel  = IF(VALUES(net) * 2 > me_invoice.net, VALUES(channel), me_invoice.channel);
  CALL me_log('invoices', ROW_COUNT());

  -- small-order charge
  UPDATE me_invoice i JOIN customer c USING (cust_id)
     SET i.freight = ELT(FIELD(c.region, 'NORD', 'SUED', 'OST', 'WEST', 'KÜSTE'), 6.90, 7.90, 8.50, 6.90, 12.50)
   WHERE i.net BETWEEN 0.01 AND 150 AND i.channel <> 'COUNTER' AND !fn_has(c.flags, 'FREESHIP');
  CALL me_log('small_orders', ROW_COUNT());

  -- cold chain: 4.50 for each chilled or frozen line
  UPDATE me_invoice i JOIN t_line l ON l.doc_no = i.doc_no
     SET i.freight = i.freight + 4.50
   WHERE l.category IN ('CHILLED', 'FROZEN') AND l.qty > 0;

  UPDATE me_invoice
     SET net        = net + freight,
         vat        = vat + IF(vat, freight * 0.19, 0),
         gross      = net + vat,
         margin_pct = 100 * (net - cost) / net;

  -- Swiss customers are billed to the nearest 5 cents
  UPDATE me_invoice i JOIN customer c USING (cust_id)
     SET i.gross = ROUND(i.gross * 20) / 20
   WHERE c.region = 'CH';
  CALL me_log('swiss_rounding', ROW_COUNT());
END$$

-- ============================================================ 30: cash application
CREATE PROCEDURE me_30_cash(p_start DATE, p_end DATE)
BEGIN
  DECLARE done TINYINT DEFAULT 0;
  DECLARE v_id, v_cust, v_seq, v_item, v_pos INT;
  DECLARE v_date, v_doc_date DATE;
  DECLARE v_left, v_open, v_pay DECIMAL(12,2);
  DECLARE v_payer VARCHAR(64);
  DECLARE v_memo VARCHAR(80);
  DECLARE v_ref, v_doc VARCHAR(10);
  DECLARE c_rcpt CURSOR FOR
    SELECT receipt_id, vdate, amt, payer, memo FROM t_rcpt
     WHERE vdate BETWEEN p_start AND p_end AND amt <> 0 ORDER BY vdate, receipt_id;
  DECLARE c_item CURSOR FOR
    SELECT id, doc_no, open_amt FROM t_item
     WHERE cust_id = v_cust AND open_amt > 0 AND NOT disputed ORDER BY due_date, doc_no, id;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1;

  DROP TEMPORARY TABLE IF EXISTS t_item, t_rcpt;
  CREATE TEMPORARY TABLE t_item (
    id INT NOT NULL PRIMARY KEY, cust_id INT NOT NULL, doc_no VARCHAR(10) NOT NULL, doc_date DATE NOT NULL,
    due_date DATE, open_amt DECIMAL(12,2) NOT NULL, disputed VARCHAR(4), KEY (cust_id));
  INSERT INTO t_item SELECT item_id, cust_id, doc_no, doc_date, due_date, open_amt, disputed FROM open_item;
  INSERT INTO t_item
  SELECT 1000000 + ROW_NUMBER() OVER (ORDER BY doc_no), cust_id, doc_no, doc_date, due_date, gross, '0'
    FROM me_invoice;

  CREATE TEMPORARY TABLE t_rcpt (
    receipt_id INT NOT NULL PRIMARY KEY, vdate DATE, amt DECIMAL(12,2), payer VARCHAR(64), memo VARCHAR(80));
  -- the bank sends German formats; a date that cannot be read counts as the last of the month
  INSERT INTO t_rcpt
  SELECT receipt_id, IFNULL(STR_TO_DATE(value_date, '%d.%m.%Y'), p_end),
         CAST(REPLACE(amount, ',', '.') AS DECIMAL(12,2)), payer, memo
    FROM bank_receipt;

  OPEN c_rcpt;
  receipts: LOOP
    SET done = 0;
    FETCH c_rcpt INTO v_id, v_date, v_left, v_payer, v_memo;
    IF done THEN
      LEAVE receipts;
    END IF;
    SET v_seq = 1;

    -- Who paid? "KD<customer number>" in the memo, otherwise the account holder's name.
    SET v_pos = LOCATE('KD', v_memo);
    IF v_pos > 0 THEN
      SET v_ref = SUBSTRING_INDEX(LTRIM(SUBSTRING(v_memo, v_pos + 2)), ' ', 1);
      SELECT cust_id INTO v_cust FROM customer WHERE cust_id = v_ref + 0;
    ELSE
      SET v_cust = (SELECT MIN(cust_id) FROM customer WHERE name = v_payer);
    END IF;
    IF v_cust IS NULL THEN
      INSERT INTO me_cash VALUES (v_id, v_seq, v_date, NULL, NULL, 'SUSPENSE', v_left);
      ITERATE receipts;
    END IF;

    -- A quoted document ("RE <doc>") is paid first, even when it is disputed.
    IF v_memo LIKE '%RE %' AND v_left > 0 THEN
      SET v_ref = SUBSTRING_INDEX(SUBSTRING_INDEX(v_memo, 'RE ', -1), ' ', 1), v_item = NULL;
      SELECT id, doc_no, doc_date, open_amt INTO v_item, v_doc, v_doc_date, v_open
        FROM t_item WHERE cust_id = v_cust AND doc_no = v_ref AND open_amt > 0 ORDER BY id LIMIT 1;
      IF v_item IS NOT NULL THEN
        SET v_pay = LEAST(v_left, v_open), v_left = v_left - v_pay, v_open = v_open - v_pay;
        INSERT INTO me_cash VALUES (v_id, v_seq, v_date, v_cust, v_doc, 'QUOTED', v_pay);
        SET v_seq = v_seq + 1;
        -- 2 percent settlement discount within 14 days
        IF v_open > 0 AND v_open <= v_pay * 0.0205 AND v_date - v_doc_date <= 14 THEN
          INSERT INTO me_cash VALUES (v_id, v_seq, v_date, v_cust, v_doc, 'SKONTO', v_open);
          SET v_seq = v_seq + 1, v_open = 0;
        END IF;
        UPDATE t_item SET open_amt = v_open WHERE id = v_item;
      END IF;
    END IF;

    -- Whatever is left goes to the oldest items.
    OPEN c_item;
    items: LOOP
      FETCH c_item INTO v_item, v_doc, v_open;
      IF done OR v_left <= 0 THEN
        LEAVE items;
      END IF;
      SET v_pay = LEAST(v_left, v_open), v_left = v_left - v_pay;
      UPDATE t_item SET open_amt = open_amt - v_pay WHERE id = v_item;
      INSERT INTO me_cash VALUES (v_id, v_seq, v_date, v_cust, v_doc, 'OLDEST', v_pay);
      SET v_seq = v_seq + 1;
    END LOOP;
    CLOSE c_item;

    IF v_left <> 0 THEN
      INSERT INTO me_cash VALUES (v_id, v_seq, v_date, v_cust, NULL, 'ACCOUNT', v_left);
    END IF;
  END LOOP;
  CLOSE c_rcpt;
END$$

-- ============================================================ 40: volume rebates, paid to the head of a buying group
CREATE PROCEDURE me_40_rebates(p_end DATE)
BEGIN
  INSERT INTO me_rebate (group_id, scheme, units, base, pct)
  SELECT g.group_id, g.scheme, g.units, g.base, fn_tier(g.scheme, h.region, g.units, p_end)
    FROM (SELECT COALESCE(par.cust_id, c.cust_id) AS group_id, m.scheme, SUM(l.units) AS units, SUM(l.net) AS base
            FROM t_line l
            JOIN customer c ON c.cust_id = l.cust_id
            LEFT JOIN customer par ON par.cust_id = c.parent_ref + 0
            JOIN (SELECT DISTINCT scheme, UPPER(RTRIM(sku_mask)) AS sku_mask, valid_to FROM rebate_rule) m
              ON l.sku LIKE m.sku_mask AND l.shipped <= IFNULL(m.valid_to, p_end)
           GROUP BY 1, 2) g
    JOIN customer h ON h.cust_id = g.group_id
   WHERE g.base > 0;
  CALL me_log('rebate_rows', ROW_COUNT());

  -- one percent more for each full year as a customer, ten at most
  UPDATE me_rebate r JOIN customer h ON h.cust_id = r.group_id
     SET r.loyalty = 1 + LEAST(TIMESTAMPDIFF(YEAR, h.opened_on, p_end), 10) / 100;

  UPDATE me_rebate SET rebate = TRUNCATE(base * pct * loyalty * 0.01, 1), units = units - units % 6;

  -- export groups are paid through their agent, who keeps a fee of 15 percent
  UPDATE me_rebate r JOIN customer h ON h.cust_id = r.group_id
     SET r.rebate = r.rebate - ROUND(r.rebate * IF(h.region IN ('CH', 'AT'), 0.15, ''), 2);

  DELETE FROM me_rebate WHERE pct = 0;
  CALL me_log('rebate_no_tier', ROW_COUNT());
END$$

-- ============================================================ 50: statements and dunning
CREATE PROCEDURE me_50_statements(p_end DATE)
BEGIN
  INSERT INTO me_statement (cust_id, label, balance, not_due, due_m0, due_m1, due_older,
                            interest, avg_late, overdue_docs)
  SELECT c.cust_id,
         CONCAT(RPAD(UPPER(c.acct_code), 7, '.'), IF(LENGTH(c.name) > 18, CONCAT(LEFT(c.name, 17), '~'), c.name),
                '/', c.region),
         SUM(i.open_amt),
         SUM(IF(i.due_date >= p_end, i.open_amt, 0)),
         SUM(IF(i.due_date < p_end AND TIMESTAMPDIFF(MONTH, i.due_date, p_end) = 0, i.open_amt, 0)),
         SUM((TIMESTAMPDIFF(MONTH, i.due_date, p_end) = 1) * i.open_amt),
         SUM(IF(TIMESTAMPDIFF(MONTH, i.due_date, p_end) < 2, 0, i.open_amt)),
         -- interest for each started month after 10 days of grace; nothing on disputed items
         SUM(IF(i.disputed IN ('1', 'Y', 'J'), 0,
                ROUND(GREATEST(i.open_amt, 0) * CEIL(GREATEST(DATEDIFF(p_end, i.due_date) - 10, 0) / 30)
                      * @late_pct / 100, 2))),
         AVG(CASE WHEN i.due_date < p_end THEN DATEDIFF(p_end, i.due_date) END),
         GROUP_CONCAT(IF(i.due_date < p_end AND i.open_amt > 0, i.doc_no, NULL)
                      ORDER BY i.open_amt DESC, i.id SEPARATOR ' ')
    FROM customer c
    LEFT JOIN t_item i ON i.cust_id = c.cust_id AND i.open_amt <> 0
   WHERE i.id IS NOT NULL OR c.cust_id IN (SELECT cust_id FROM me_cash)
   GROUP BY c.cust_id;

  UPDATE me_statement s
    JOIN (SELECT cust_id, SUM(amount) AS amt FROM me_cash WHERE kind = 'ACCOUNT' GROUP BY cust_id) a USING (cust_id)
     SET s.on_account = a.amt;

  UPDATE me_statement s
     SET balance  = balance - on_account + interest,
         headroom = (SELECT credit_limit FROM customer c WHERE c.cust_id = s.cust_id) - balance,
         dunning  = CASE WHEN balance < 25 THEN 0
                         WHEN due_older > 0 THEN 2 + (headroom <=> 0)
                         WHEN due_m1 > 0 OR avg_late > 20 THEN 1
                         ELSE 0 END;
  CALL me_log('statements', ROW_COUNT());

  -- never more than a reminder for key accounts, or for customers in their first half year
  UPDATE me_statement s JOIN customer c USING (cust_id)
     SET s.dunning = LEAST(s.dunning, 1)
   WHERE fn_has(c.flags, 'KEY') XOR c.opened_on > p_end - INTERVAL 6 MONTH;
  CALL me_log('dunning_capped', ROW_COUNT());
END$$

-- ============================================================ 60: commission by calendar week
CREATE PROCEDURE me_60_commission(p_end DATE)
BEGIN
  INSERT INTO me_commission (rep_code, yw, rep_name, channels, lead_channel, n_regions, net, avg_disc,
                             points, commission)
  SELECT r.rep_code, YEARWEEK(l.shipped) AS yw,
         CONCAT_WS(' ', CONCAT(LEFT(r.first_name, 1), '.'), r.last_name),
         GROUP_CONCAT(DISTINCT l.channel ORDER BY l.channel SEPARATOR '/'),
         MAX(l.channel),
         COUNT(DISTINCT c.region),
         SUM(l.net) AS net,
         AVG(NULLIF(l.disc, 0)),
         -- incentive points: one for every two cases, plus one for every full 250 EUR
         ROUND(SUM(l.qty) * 5e-1) + SUM(l.net) DIV 250,
         SUM(l.net) * CAST(r.comm_pct AS DECIMAL(3,1)) * 0.01
    FROM t_line l
    JOIN customer c ON c.cust_id = l.cust_id
    JOIN sales_rep r ON r.rep_code = c.rep_code
   WHERE l.category <> 'DEPOSIT'
   GROUP BY r.rep_code, yw
  HAVING SUM(l.net) <> 0;

  -- probation: half rate in the first six months
  UPDATE me_commission m JOIN sales_rep r USING (rep_code)
     SET m.commission = m.commission / 2
   WHERE PERIOD_DIFF(DATE_FORMAT(p_end, '%Y%m'), DATE_FORMAT(IFNULL(r.hired_on, p_end), '%Y%m')) < 6;
  CALL me_log('probation', ROW_COUNT());

  -- the three weakest discounters of the month get 25 EUR
  UPDATE me_commission SET commission = commission + 25
   WHERE net > 0 ORDER BY avg_disc, net DESC, rep_code, yw LIMIT 3;
END$$

-- ============================================================ 70: credit review, one rep at a time to keep locks short
CREATE PROCEDURE me_70_credit()
BEGIN
  DECLARE done, v_retry, v_held INT DEFAULT 0;
  DECLARE v_rep VARCHAR(6);
  DECLARE v_pct VARCHAR(8);
  DECLARE v_share DECIMAL(5,4);
  DECLARE c_rep CURSOR FOR SELECT rep_code, comm_pct FROM sales_rep ORDER BY rep_code;
  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1;

  OPEN c_rep;
  reps: LOOP
    FETCH c_rep INTO v_rep, v_pct;
    IF done THEN
      LEAVE reps;
    END IF;
    BEGIN
      -- lock timeouts against the web shop; credit control redoes those reps by hand
      DECLARE EXIT HANDLER FOR SQLEXCEPTION SET v_retry = v_retry + 1;

      -- bad-debt provision: half of the old debt, plus the commission paid on last month's (2 percent at least)
      UPDATE me_statement s JOIN customer c USING (cust_id)
         SET s.provision = s.due_older * 0.5 + ROUND(s.due_m1 * GREATEST(v_pct, 2)) / 100,
             s.risk_note = CONCAT(s.dunning, ':', s.due_older / s.balance, ':', COALESCE(s.avg_late, c.credit_limit))
       WHERE c.rep_code = v_rep;

      -- good payers: free credit less a 500 EUR buffer, in steps of 250
      UPDATE me_statement s JOIN customer c USING (cust_id)
         SET s.next_limit = (s.headroom - 500) DIV 250 * 250
       WHERE c.rep_code = v_rep AND s.dunning = 0;

      -- commission is held back by the share of the rep's book that is provided for
      SELECT SUM(s.provision) / SUM(s.balance) INTO v_share
        FROM me_statement s JOIN customer c USING (cust_id) WHERE c.rep_code = v_rep;
      UPDATE me_commission SET holdback = commission * v_share WHERE rep_code = v_rep;
      IF v_share THEN
        SET v_held = v_held + ROW_COUNT();
      END IF;
    END;
  END LOOP;
  CLOSE c_rep;
  CALL me_log('credit_retry', v_retry);
  CALL me_log('credit_held', v_held);
END$$

CREATE PROCEDURE month_end()
BEGIN
  DECLARE v_start, v_end DATE;
  SELECT STR_TO_DATE(CONCAT(period, '01'), '%Y%m%d'), late_pct INTO v_start, @late_pct FROM job_param;
  SET v_end = LAST_DAY(v_start), @me_end = v_end;

  TRUNCATE me_invoice;
  TRUNCATE me_cash;
  TRUNCATE me_rebate;
  TRUNCATE me_statement;
  TRUNCATE me_commission;
  TRUNCATE me_run_log;

  CALL me_10_lines(v_start, v_end);
  CALL me_20_invoices();
  CALL me_30_cash(v_start, v_end);
  CALL me_40_rebates(v_end);
  CALL me_50_statements(v_end);
  CALL me_60_commission(v_end);
  CALL me_70_credit();
END$$

DELIMITER ;

CALL month_end();
