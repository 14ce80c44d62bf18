DROP TABLE IF EXISTS me_invoice, me_cash, me_rebate, me_statement, me_commission, me_run_log;

-- utf8mb4_general_ci: fold() is for LIKE and LOCATE, and ci() for =, which pads with spaces.
CREATE FUNCTION pg_temp.fold(s text) RETURNS text IMMUTABLE RETURN upper(translate(s, 'äöüÄÖÜéÉêÊß', 'AOUAOUEEEES'));
CREATE FUNCTION pg_temp.ci(s text) RETURNS text IMMUTABLE RETURN rtrim(pg_temp.fold(s), ' ');
-- Text is read as a number for as long as it looks like one.
CREATE FUNCTION pg_temp.num(s text) RETURNS numeric IMMUTABLE STRICT
  RETURN coalesce(substring(s FROM '^ *([+-]?(?:\d+\.?\d*|\.\d+))')::numeric, 0);
-- A DOUBLE rounds half to even, and becomes a DECIMAL through its shortest text.
CREATE FUNCTION pg_temp.rint(x float8) RETURNS integer IMMUTABLE RETURN round(x);
CREATE FUNCTION pg_temp.exact(x float8) RETURNS numeric IMMUTABLE RETURN x::text::numeric;
CREATE FUNCTION pg_temp.clamp(x numeric, size numeric) RETURNS numeric IMMUTABLE STRICT RETURN greatest(-size, least(size, x));
CREATE FUNCTION pg_temp.has(flags text, flag text) RETURNS boolean IMMUTABLE
  RETURN flag = ANY (string_to_array(pg_temp.fold(replace(flags, ';', ',')), ','));
CREATE FUNCTION pg_temp.months(a date, b date) RETURNS integer IMMUTABLE
  RETURN (extract(year FROM b) - extract(year FROM a)) * 12 + extract(month FROM b) - extract(month FROM a)
    + CASE WHEN b >= a THEN -(extract(day FROM b) < extract(day FROM a))::int ELSE (extract(day FROM a) < extract(day FROM b))::int END;
CREATE FUNCTION pg_temp.last_day(d date) RETURNS date IMMUTABLE
  RETURN date_trunc('month', d::timestamp) + interval '1 month - 1 day';
CREATE FUNCTION pg_temp.due(terms text, d date) RETURNS date LANGUAGE plpgsql AS $$
DECLARE
  t text := pg_temp.fold(terms);
BEGIN
  IF pg_temp.ci(terms) = 'COD' THEN RETURN d; END IF;
  d := CASE
    WHEN t = 'EOM' THEN pg_temp.last_day(d)
    WHEN t LIKE 'EOM%' THEN pg_temp.last_day(d) + coalesce(nullif(pg_temp.rint(pg_temp.num(split_part(t, '+', -1))), 0), 10)
    WHEN t LIKE 'M%' THEN (d + make_interval(months => pg_temp.rint(pg_temp.num(substr(t, 2)))))::date
    WHEN t LIKE '%N%' THEN d + pg_temp.rint(pg_temp.num(replace(substr(terms, strpos(t, 'N') + 1), 'ET', '')))
    ELSE d + 30 END;
  RETURN d + CASE extract(isodow FROM d) WHEN 5 THEN 3 WHEN 6 THEN 2 ELSE 0 END;
END $$;

CREATE TEMP TABLE prm AS
SELECT p_start, pg_temp.last_day(p_start) AS p_end, pg_temp.num(late_pct)::float8 AS late_rate
FROM job_param, to_date(period, 'YYYYMM') AS p_start;
CREATE TEMP TABLE cust AS
SELECT *, pg_temp.ci(acct_code) AS acct_key, pg_temp.ci(name) AS name_key, pg_temp.ci(region) AS region_key,
       pg_temp.ci(rep_code) AS rep_key, pg_temp.num(parent_ref) AS parent_id
FROM customer;
ANALYZE prm, cust;
CREATE TABLE me_run_log (step text PRIMARY KEY, n integer NOT NULL);

-- 10: shipped lines
CREATE TEMP TABLE loaded AS
SELECT DISTINCT ON (pg_temp.ci(doc), coalesce(f.line_no, 0))
       doc AS doc_no, pg_temp.ci(doc) AS doc_key, f.feed_id, c.cust_id, c.flags, coalesce(p.sku, 'MISC') AS sku,
       pg_temp.ci(coalesce(p.category, '')) AS category, ch, (ARRAY['', 'WEB', 'PHONE', 'EDI', 'COUNTER'])[ch + 1] AS channel,
       date_trunc('second', f.shipped_at + interval '500 ms') AS shipped,
       coalesce(round(pg_temp.num(f.qty)), 0)::int AS qty,
       pg_temp.rint(pg_temp.num(f.qty)::float8 * CASE WHEN pg_temp.fold(p.pack) NOT LIKE '%X%' THEN 1 WHEN p.pack IS NOT NULL
         THEN least(255, pg_temp.rint(greatest(pg_temp.num(split_part(p.pack, 'x', 1)), 1))) END) AS units,
       -- ELT gives text, so the Austrian price is a DOUBLE.
       CASE WHEN c.region_key = 'AT' THEN round(pg_temp.exact(listed::float8 * (ARRAY[0, 1.05, 1.15, 1.025, 0.95])[ch + 1]::float8), 3)
            ELSE listed END AS price,
       least(coalesce(f.disc_pct, 0), 99.99) AS given_disc, pg_temp.ci(left(f.ccy, 3)) AS ccy,
       CASE WHEN pg_temp.has(c.flags, 'EXPORT') THEN 0
            WHEN pg_temp.ci(p.vat_class) = 'R' OR pg_temp.num(p.vat_class) = 2 THEN 7
            WHEN pg_temp.num(p.vat_class) = 0 AND pg_temp.ci(p.vat_class) <> 'S' THEN 0 ELSE 19 END AS vat_rate,
       round(p.unit_cost, 2) AS unit_cost
FROM ship_feed f
JOIN cust c ON c.acct_key = pg_temp.ci(f.acct_code)
LEFT JOIN product p ON pg_temp.ci(p.sku) = pg_temp.ci(f.sku), prm,
LATERAL (SELECT left(trim(f.doc_no), 10) AS doc, coalesce(round(f.unit_price, 3), 0) AS listed,
                (coalesce(array_position('{WEB,1,PHONE,2,EDI,3,COUNTER,4}', pg_temp.ci(coalesce(f.channel, 'COUNTER'))), 0) + 1) / 2 AS ch) x
WHERE f.shipped_at >= p_start AND f.shipped_at < p_end + 1 AND pg_temp.fold(f.doc_no) NOT LIKE 'TEST_%'
ORDER BY pg_temp.ci(doc), coalesce(f.line_no, 0), f.feed_id;

CREATE TEMP TABLE t_line AS
SELECT l.*, disc, net, round(net * vat_rate * 0.01, 2) AS vat, unit_cost * qty AS cost
FROM loaded l
LEFT JOIN LATERAL (SELECT true AS found, round(per_eur, 4) AS rate FROM fx_rate x
                   WHERE l.ccy <> 'EUR' AND pg_temp.ci(x.ccy) = l.ccy AND rate_date <= shipped::date
                   ORDER BY rate_date DESC LIMIT 1) fx ON true,
LATERAL (SELECT CASE WHEN pg_temp.fold(flags) LIKE '%KEY%' THEN greatest(given_disc, 5) ELSE given_disc END AS disc) a,
LATERAL (SELECT coalesce(round(round(qty * price * (100 - disc) * 0.01, 2) / CASE WHEN found THEN nullif(rate, 0) ELSE 1 END, 2), 0) AS net) b
WHERE qty <> 0 AND (pg_temp.has(flags, 'STAFF') AND ch = 4) IS NOT TRUE;
ANALYZE t_line;
INSERT INTO me_run_log VALUES ('lines_loaded', (SELECT count(*) FROM loaded)),
  ('lines_dropped', (SELECT count(*) FROM loaded) - (SELECT count(*) FROM t_line)),
  ('key_discount', (SELECT count(*) FROM t_line WHERE disc <> given_disc));

-- 20: invoices. The trigger takes a number for every line, and ON DUPLICATE KEY assigns from left to right.
CREATE TEMP TABLE invoice AS
WITH line AS (
  SELECT l.*, shipped::date AS day, row_number() OVER (ORDER BY shipped, feed_id) AS seq, row_number() OVER w AS place,
         sum(net) OVER w AS so_far, pg_temp.due(c.terms, shipped::date) AS due
  FROM t_line l JOIN cust c USING (cust_id) WINDOW w AS (PARTITION BY doc_key ORDER BY shipped, feed_id)
), doc AS (
  SELECT min(doc_no) FILTER (WHERE place = 1) AS doc_no, min(cust_id) FILTER (WHERE place = 1) AS cust_id,
         min(to_char(day, 'YYMM-') || lpad(seq::text, 3, '0') || CASE WHEN net < 0 THEN 'C' ELSE '' END) FILTER (WHERE place = 1) AS inv_no,
         max(day) AS doc_date, (array_agg(due ORDER BY seq DESC) FILTER (WHERE place = 1 OR so_far - net <= 0))[1] AS due_date,
         (array_agg(channel ORDER BY seq DESC) FILTER (WHERE place = 1 OR net * 2 > so_far))[1] AS channel, count(*) AS n_lines,
         sum(net) AS goods, sum(vat) AS goods_vat, CASE WHEN count(cost) = count(*) THEN sum(cost) END AS cost,
         bool_or(category IN ('CHILLED', 'FROZEN') AND qty > 0) AS cold
  FROM line GROUP BY doc_key
)
SELECT doc.*, small, freight, net, vat,
       CASE WHEN region_key = 'CH' THEN round((net + vat) * 20) * 0.05 ELSE net + vat END AS gross
FROM doc JOIN cust USING (cust_id),
LATERAL (SELECT CASE WHEN goods BETWEEN 0.01 AND 150 AND channel <> 'COUNTER' AND NOT pg_temp.has(flags, 'FREESHIP')
           THEN CASE region_key WHEN 'NORD' THEN 6.90 WHEN 'SUED' THEN 7.90 WHEN 'OST' THEN 8.50 WHEN 'WEST' THEN 6.90
                                WHEN 'KUSTE' THEN 12.50 ELSE 0 END ELSE 0 END AS small) a,
LATERAL (SELECT small + cold::int * 4.50 AS freight) b,
LATERAL (SELECT goods + freight AS net, round(goods_vat + (goods_vat <> 0)::int * freight * 0.19, 2) AS vat) c;
CREATE TABLE me_invoice AS
SELECT doc_no, inv_no, cust_id, doc_date, due_date, channel, n_lines, net, vat, cost, freight, gross,
       pg_temp.clamp(round(100 * (net - cost) / nullif(net, 0), 1), 999.9) AS margin_pct
FROM invoice;
INSERT INTO me_run_log VALUES ('invoices', (SELECT coalesce(sum(2 * n_lines - 1), 0) FROM invoice)),
  ('small_orders', (SELECT count(*) FROM invoice WHERE small <> 0)),
  ('swiss_rounding', (SELECT count(*) FROM invoice WHERE gross <> net + vat));

-- 30: cash application
CREATE TEMP TABLE t_item AS
SELECT *, pg_temp.ci(doc_no) AS doc_key
FROM (SELECT item_id AS id, cust_id, doc_no, doc_date, due_date, open_amt, disputed FROM open_item
      UNION ALL
      SELECT 1000000 + row_number() OVER (ORDER BY pg_temp.ci(doc_no)), cust_id, doc_no, doc_date, due_date, gross, '0' FROM me_invoice) i;
CREATE INDEX ON t_item (cust_id);
CREATE TABLE me_cash (receipt_id integer, seq integer, value_date date, cust_id integer, doc_no text, kind text, amount numeric(12,2));
DO $$
DECLARE
  r record;
  i record;
  v_cust integer;
  v_found integer;
  v_seq integer;
  v_left numeric;
  v_pay numeric;
  v_open numeric;
  done boolean;
BEGIN
  FOR r IN
    SELECT * FROM bank_receipt, prm, regexp_match(value_date, '^ *(\d{1,2})\.(\d{1,2})\.(\d{1,4})') AS g,
    -- STR_TO_DATE gives a zero date, and not null, for text that ends too soon.
    LATERAL (SELECT CASE WHEN value_date ~ '^ *(\d{1,2}\.(\d{1,2}\.)?)?$' THEN NULL
                         WHEN g[1]::int <= 31 THEN make_date(g[3]::int % 2000 + 2000, g[2]::int, g[1]::int) ELSE p_end END AS day,
                    round(pg_temp.num(replace(amount, ',', '.')), 2) AS amt, strpos(pg_temp.fold(memo), 'KD') AS pos) x
    WHERE day BETWEEN p_start AND p_end AND amt <> 0 ORDER BY day, receipt_id
  LOOP
    v_seq := 1; v_left := r.amt; done := false;
    -- A SELECT INTO that finds nothing keeps the last customer, and sets the cursor's flag.
    IF r.pos > 0 THEN
      v_open := pg_temp.num(left(split_part(ltrim(substr(r.memo, r.pos + 2)), ' ', 1), 10));
      SELECT cust_id INTO v_found FROM cust WHERE cust_id = v_open;
      done := v_found IS NULL;
      v_cust := coalesce(v_found, v_cust);
    ELSE
      v_cust := (SELECT min(cust_id) FROM cust WHERE name_key = pg_temp.ci(r.payer));
    END IF;
    IF v_cust IS NULL THEN
      INSERT INTO me_cash VALUES (r.receipt_id, 1, r.day, NULL, NULL, 'SUSPENSE', v_left);
      CONTINUE;
    END IF;
    IF pg_temp.fold(r.memo) LIKE '%RE %' AND v_left > 0 THEN
      SELECT * INTO i FROM t_item WHERE cust_id = v_cust AND open_amt > 0
        AND doc_key = pg_temp.ci(left(split_part(split_part(r.memo, 'RE ', -1), ' ', 1), 10)) ORDER BY id LIMIT 1;
      IF NOT FOUND THEN
        done := true;
      ELSE
        v_pay := least(v_left, i.open_amt); v_left := v_left - v_pay; v_open := i.open_amt - v_pay;
        INSERT INTO me_cash VALUES (r.receipt_id, v_seq, r.day, v_cust, i.doc_no, 'QUOTED', v_pay);
        v_seq := v_seq + 1;
        IF v_open > 0 AND v_open <= v_pay * 0.0205 AND to_char(r.day, 'YYYYMMDD')::int - to_char(i.doc_date, 'YYYYMMDD')::int <= 14 THEN
          INSERT INTO me_cash VALUES (r.receipt_id, v_seq, r.day, v_cust, i.doc_no, 'SKONTO', v_open);
          v_seq := v_seq + 1; v_open := 0;
        END IF;
        UPDATE t_item SET open_amt = v_open WHERE cust_id = v_cust AND id = i.id;
      END IF;
    END IF;
    FOR i IN SELECT * FROM t_item WHERE cust_id = v_cust AND open_amt > 0 AND pg_temp.num(disputed) = 0
             ORDER BY due_date NULLS FIRST, doc_key, id LOOP
      EXIT WHEN done OR v_left <= 0;
      v_pay := least(v_left, i.open_amt); v_left := v_left - v_pay;
      UPDATE t_item SET open_amt = open_amt - v_pay WHERE cust_id = v_cust AND id = i.id;
      INSERT INTO me_cash VALUES (r.receipt_id, v_seq, r.day, v_cust, i.doc_no, 'OLDEST', v_pay);
      v_seq := v_seq + 1;
    END LOOP;
    IF v_left <> 0 THEN
      INSERT INTO me_cash VALUES (r.receipt_id, v_seq, r.day, v_cust, NULL, 'ACCOUNT', v_left);
    END IF;
  END LOOP;
END $$;

-- 40: rebates. In fn_tier the parameter `region` hides the column.
CREATE TEMP TABLE rebate AS
WITH g AS (
  SELECT coalesce(par.cust_id, c.cust_id) AS group_id, m.scheme, sum(l.units) AS units, sum(l.net) AS base
  FROM prm, t_line l JOIN cust c USING (cust_id) LEFT JOIN cust par ON par.cust_id = c.parent_id,
       (SELECT DISTINCT scheme, pg_temp.ci(sku_mask) AS mask, valid_to FROM rebate_rule) m
  WHERE pg_temp.fold(l.sku) LIKE m.mask AND l.shipped <= coalesce(m.valid_to, p_end) GROUP BY 1, 2
)
SELECT g.*, CASE WHEN h.region_key IN ('CH', 'AT') THEN 0.15 ELSE 0 END::float8 AS fee,
       coalesce((SELECT greatest(r.pct, 1.25) FROM rebate_rule r
                 WHERE r.scheme = g.scheme AND (pg_temp.ci(r.region) IN (h.region_key, '*') OR coalesce(h.region_key, '') = '')
                   AND g.units >= coalesce(min_units, 0) AND coalesce(valid_to, p_end) >= p_end
                 ORDER BY min_units DESC NULLS LAST, valid_to NULLS FIRST, rule_id LIMIT 1), 0) AS pct,
       CASE WHEN h.opened_on IS NULL THEN 0 ELSE 1 + least(pg_temp.months(h.opened_on, p_end) / 12, 10) * 0.01 END AS loyalty
FROM g JOIN cust h ON h.cust_id = g.group_id, prm WHERE base > 0;
CREATE TABLE me_rebate AS
SELECT group_id, scheme, units - units % 6 AS units, base, pct, loyalty, whole - pg_temp.rint(whole::float8 * fee * 100) * 0.01 AS rebate
FROM rebate, trunc(base * pct * loyalty * 0.01, 1) AS whole WHERE pct <> 0;
INSERT INTO me_run_log VALUES ('rebate_rows', (SELECT count(*) FROM rebate)),
  ('rebate_no_tier', (SELECT count(*) FROM rebate WHERE pct = 0));

-- 50: statements
CREATE TEMP TABLE statement AS
WITH a AS (
  SELECT c.cust_id, coalesce(sum(open_amt), 0) AS items, coalesce(sum(open_amt) FILTER (WHERE due_date >= p_end), 0) AS not_due,
         coalesce(sum(open_amt) FILTER (WHERE due_date < p_end AND age = 0), 0) AS due_m0,
         coalesce(sum(open_amt) FILTER (WHERE age = 1), 0) AS due_m1,
         coalesce(sum(open_amt) FILTER (WHERE age >= 2 OR age IS NULL), 0) AS due_older,
         coalesce(sum(pg_temp.rint((greatest(open_amt, 0) * ((greatest(p_end - due_date - 10, 0) + 29) / 30))::float8 * late_rate / 100 * 100) * 0.01)
                  FILTER (WHERE (pg_temp.ci(disputed) IN ('1', 'Y', 'J')) IS NOT TRUE), 0) AS interest,
         pg_temp.clamp(round(avg(p_end - due_date) FILTER (WHERE due_date < p_end)), 127) AS avg_late,
         left(string_agg(doc_no, ' ' ORDER BY open_amt DESC, id) FILTER (WHERE due_date < p_end AND open_amt > 0), 36) AS overdue_docs
  FROM prm, cust c LEFT JOIN t_item i ON i.cust_id = c.cust_id AND i.open_amt <> 0, pg_temp.months(due_date, p_end) AS age
  WHERE i.id IS NOT NULL OR c.cust_id IN (SELECT cust_id FROM me_cash) GROUP BY 1
)
SELECT a.*, on_account, balance, headroom, level, dunning, credit_limit, r.rep_code, r.comm_pct,
       left(rpad(upper(translate(acct_code, 'äöüéê', 'ÄÖÜÉÊ')), 7, '.')
            || CASE WHEN octet_length(name) > 18 THEN left(name, 17) || '~' ELSE name END || '/' || region, 30) AS label,
       CASE dunning WHEN 0 THEN NULL WHEN 1 THEN (p_end + interval '1 month')::date ELSE p_end + 3 END AS letter_on,
       -- An unsigned subtraction below zero fails, and the handler skips the rest of that rep's review.
       coalesce(bool_or(dunning = 0 AND headroom < 500) OVER (PARTITION BY r.rep_code), false) AS failed
FROM a JOIN cust c USING (cust_id) LEFT JOIN sales_rep r ON pg_temp.ci(r.rep_code) = c.rep_key, prm,
LATERAL (SELECT coalesce(sum(amount), 0) AS on_account FROM me_cash m WHERE m.cust_id = a.cust_id AND kind = 'ACCOUNT') p,
LATERAL (SELECT items - on_account + interest AS balance) q,
LATERAL (SELECT CASE WHEN credit_limit IS NOT NULL THEN greatest(round(credit_limit - balance), 0)::int END AS headroom) s,
LATERAL (SELECT CASE WHEN balance < 25 THEN 0 WHEN due_older > 0 THEN 2 + (headroom IS NOT DISTINCT FROM 0)::int
                     WHEN due_m1 > 0 OR avg_late > 20 THEN 1 ELSE 0 END AS level) t,
LATERAL (SELECT CASE WHEN pg_temp.has(flags, 'KEY') <> (opened_on > p_end - interval '6 months') THEN least(level, 1) ELSE level END AS dunning) u;
INSERT INTO me_run_log VALUES
  ('statements', (SELECT count(*) FROM statement WHERE balance <> items OR headroom IS NOT NULL OR level <> 0)),
  ('dunning_capped', (SELECT count(*) FROM statement WHERE dunning <> level));

-- 60: commission, by weeks that start on Sunday
CREATE TEMP TABLE commission AS
WITH a AS (
  SELECT r.rep_code, (extract(year FROM sunday) * 100)::int + (extract(doy FROM sunday)::int - 1) / 7 + 1 AS yw, hired_on,
         rtrim(left(concat_ws(' ', left(first_name, 1) || '.', last_name), 12)) AS rep_name,
         regexp_replace(string_agg(DISTINCT ch || channel, '/' ORDER BY ch || channel), '\d', '', 'g') AS channels,
         max(channel) AS lead_channel, count(DISTINCT region_key) AS n_regions, sum(net) AS net,
         round(avg(nullif(disc, 0)), 2) AS avg_disc, pg_temp.rint(sum(qty) * 0.5) + div(sum(net), 250) AS points,
         round(sum(net) * round(pg_temp.num(comm_pct), 1) * 0.01, 2) AS earned
  FROM t_line JOIN cust c USING (cust_id) JOIN sales_rep r ON pg_temp.ci(r.rep_code) = c.rep_key,
  LATERAL (SELECT shipped::date - extract(dow FROM shipped)::int AS sunday) s
  WHERE category <> 'DEPOSIT' GROUP BY 1, 2, hired_on, first_name, last_name, comm_pct HAVING sum(net) <> 0
)
SELECT a.*, floored, CASE WHEN hired_on IS NULL OR date_trunc('month', hired_on) > p_start - interval '6 months'
                          THEN round(floored / 2, 2) ELSE floored END AS paid
FROM a, prm, LATERAL (SELECT CASE WHEN earned BETWEEN 0 AND 5 THEN 5 ELSE coalesce(earned, 0) END AS floored) f;
INSERT INTO me_run_log VALUES ('probation', (SELECT count(*) FROM commission WHERE paid <> floored));

-- 70: credit review. GREATEST of text and a number compares text, and makes the provision a DOUBLE.
CREATE TABLE me_statement AS
SELECT cust_id, label, balance, not_due, due_m0, due_m1, due_older, on_account, interest, avg_late, overdue_docs, headroom,
       dunning, letter_on,
       CASE WHEN comm_pct IS NOT NULL THEN round(pg_temp.exact((due_older * 0.5)::float8
         + round(due_m1::float8 * pg_temp.num(CASE WHEN pg_temp.ci(comm_pct) > '2' THEN comm_pct ELSE '2' END)::float8) / 100), 2) END AS provision,
       CASE WHEN rep_code IS NOT NULL AND NOT failed AND dunning = 0 THEN (headroom - 500) / 250 * 250 END AS next_limit,
       CASE WHEN rep_code IS NOT NULL THEN left(dunning || ':' || round(due_older / nullif(balance, 0), 6) || ':'
         || round(coalesce(avg_late, credit_limit), 2), 24) END AS risk_note
FROM statement;
CREATE TEMP TABLE book AS
SELECT rep_code, bool_or(failed) AS failed,
       CASE WHEN NOT bool_or(failed) THEN pg_temp.clamp(round(sum(provision) / nullif(sum(m.balance), 0), 4), 9.9999) END AS share
FROM me_statement m JOIN statement USING (cust_id) WHERE rep_code IS NOT NULL GROUP BY 1;
CREATE TABLE me_commission AS
SELECT rep_code, yw, rep_name, channels, lead_channel, n_regions, net, avg_disc,
       points + coalesce(avg_disc < 5, false)::int AS points, commission, round(commission * share, 2) AS holdback
FROM (SELECT *, paid + 25 * (net > 0 AND row_number() OVER (
        PARTITION BY net > 0 ORDER BY avg_disc NULLS FIRST, net DESC, pg_temp.ci(rep_code), yw) <= 3)::int AS commission
      FROM commission) c
LEFT JOIN book USING (rep_code);
INSERT INTO me_run_log VALUES ('credit_retry', (SELECT count(*) FROM book WHERE failed)),
  ('credit_held', (SELECT count(*) FROM me_commission JOIN book USING (rep_code) WHERE share <> 0));
