-- Each cursor loop is a reduce() over an ordered array. transform(ARRAY[x], name -> ...)[1] names a value within one.
-- For whole numbers that are not negative, (2 * a + b) / (2 * b) is a / b as MySQL rounds it on assignment.
DROP TABLE IF EXISTS read_query;
DROP TABLE IF EXISTS meter_use;
DROP TABLE IF EXISTS bill;
DROP TABLE IF EXISTS instalment;
DROP TABLE IF EXISTS street_round;
DROP TABLE IF EXISTS w_meter;
DROP TABLE IF EXISTS w_step;
DROP TABLE IF EXISTS w_volume;
DROP TABLE IF EXISTS w_bill;

-- A quarter back from 30 June is 30 March, so that quarter starts a day early.
CREATE TABLE w_meter AS
SELECT *, least(coalesce(removed_on, DATE '${quarter_end}'), DATE '${quarter_end}') AS until,
       date_add('month', -3, DATE '${quarter_end}') + INTERVAL '1' DAY AS first_day
FROM meter WHERE fitted_on <= DATE '${quarter_end}' AND removed_on IS DISTINCT FROM fitted_on;

-- The count of high readings is never reset, so all meters form one sequence. A row with no read_id starts a meter.
-- Days count from the start of the quarter, and the daily use is in thousandths.
CREATE TABLE w_step AS
WITH events AS (
  SELECT serial, CAST(NULL AS integer) AS read_id, date_diff('day', first_day, fitted_on) AS day_no, -1 AS priority,
         CAST(start_index AS bigint) AS seen, 0 AS span, false AS doubted
  FROM w_meter
  UNION ALL
  SELECT m.serial, read_id, date_diff('day', first_day, read_on),
         coalesce(array_position(ARRAY['READER', 'PHOTO', 'CUSTOMER'], upper(source)), 0),
         IF(regexp_like(face, '^ ?\d+(\.\d)?$'), CAST(try_cast(trim(face) AS decimal(9,1)) AS bigint)),
         CAST(power(10, dials) AS bigint), coalesce(upper(source) <> 'READER', false)
  FROM reading r JOIN w_meter m ON m.serial = rtrim(r.serial) WHERE read_on <= until AND face IS NOT NULL),
listed AS (
  SELECT array_agg(CAST(ROW(serial, read_id, day_no, IF(read_id IS NOT NULL AND seen >= span, (seen + 5) / 10, seen), span, doubted)
                        AS ROW(serial varchar, read_id integer, day_no bigint, seen bigint, span bigint, doubted boolean))
                   ORDER BY serial, read_id IS NOT NULL, day_no, priority, read_id DESC) AS events
  FROM events),
folded AS (
  SELECT reduce(events,
    CAST(ARRAY[ROW(NULL, NULL, NULL, NULL, 0, 0, NULL, 0, 0)] AS array(ROW(
      serial varchar, read_id integer, reason varchar, expected bigint, idx bigint, day_no bigint, daily bigint, units bigint, strikes bigint))),
    (steps, e) -> steps || transform(ARRAY[element_at(steps, -1)], s ->
      transform(ARRAY[CAST(ROW(e.day_no - s.day_no, e.seen - s.idx + IF(5 * (e.seen - s.idx) < -4 * e.span, e.span, 0))
                           AS ROW(days bigint, delta bigint))], d ->
        transform(ARRAY[IF(e.doubted AND 1000 * d.delta > 3 * s.daily * d.days + 2000, 1, 0)], high -> CAST(CASE
          WHEN e.read_id IS NULL THEN ROW(e.serial, NULL, NULL, NULL, e.seen, e.day_no, NULL, 0, s.strikes)
          WHEN d.days <= 0 THEN ROW(e.serial, NULL, NULL, NULL, s.idx, s.day_no, s.daily, s.units, s.strikes)
          WHEN e.seen IS NULL OR d.delta < 0 OR high = 1 AND (s.strikes + 1) % 3 > 0
            THEN ROW(e.serial, e.read_id, IF(e.seen IS NULL, 'GARBLED', IF(d.delta < 0, 'BACKWARDS', 'HIGH')),
                     s.idx + (s.daily * d.days + 500) / 1000, s.idx, s.day_no, s.daily, s.units, s.strikes + high)
          ELSE ROW(e.serial, NULL, NULL, NULL, e.seen, e.day_no,
                   coalesce((2 * (2 * s.daily * d.days + 1000 * d.delta) + 3 * d.days) / (6 * d.days), (2000 * d.delta + d.days) / (2 * d.days)),
                   s.units + (2 * d.delta * least(d.days, greatest(e.day_no, 0)) + d.days) / (2 * d.days), s.strikes + high)
          END AS ROW(serial varchar, read_id integer, reason varchar, expected bigint, idx bigint, day_no bigint, daily bigint,
                     units bigint, strikes bigint)))[1])[1]),
    steps -> steps) AS steps
  FROM listed)
SELECT step.* FROM folded CROSS JOIN UNNEST(steps) WITH ORDINALITY AS step (serial, read_id, reason, expected, idx, day_no, daily, units, strikes, n);

CREATE TABLE read_query AS SELECT read_id, reason, expected FROM w_step WHERE reason IS NOT NULL;

CREATE TABLE meter_use AS
WITH ends AS (
  SELECT *, date_diff('day', first_day, until) AS until_no
  FROM (SELECT *, row_number() OVER (PARTITION BY serial ORDER BY n DESC) AS place FROM w_step) JOIN w_meter USING (serial) WHERE place = 1),
guessed AS (
  SELECT *, IF(until_no - day_no >= 7 AND until_no >= 0,
               (coalesce(daily, 350) * (until_no - greatest(day_no, 0)) * IF(month(until) BETWEEN 5 AND 9, 13, 10) + 5000) / 10000, 0) AS estimated
  FROM ends)
SELECT serial, acct_no, idx AS last_index, date_add('day', day_no, first_day) AS last_on, CAST(daily * 0.001 AS decimal(9,3)) AS daily,
       units, estimated, CAST((units + estimated) * CASE upper(unit) WHEN 'KGAL' THEN 4.546 WHEN 'CCF' THEN 2.832 ELSE 1 END AS decimal(9,1)) AS m3
FROM guessed;

-- An account whose tariff is not found keeps the charges of the account before it.
CREATE TABLE w_volume AS
WITH quarter AS (SELECT date_add('month', -3, DATE '${quarter_end}') + INTERVAL '1' DAY AS first_day, DATE '${quarter_end}' AS last_day),
own AS (SELECT acct_no, count(*) AS meters, sum(m3) AS m3, sum(units) AS units, sum(estimated) AS guessed FROM meter_use GROUP BY 1),
flats AS (SELECT parent_acct AS acct_no, sum(m3) AS sub FROM meter_use JOIN account USING (acct_no) GROUP BY 1),
charges AS (
  SELECT upper(tariff) AS code, max_by(CAST(ROW(standing, sewer_rate, cap) AS ROW(yearly decimal(7,2), sewer_rate decimal(6,4), cap decimal(7,2))), valid_from) AS found
  FROM tariff CROSS JOIN quarter WHERE valid_from <= first_day GROUP BY 1),
paid AS (
  SELECT try_cast(regexp_extract(ref, '^ *(\d+)', 1) AS integer) AS acct_no,
         sum(IF(bounced_on <= last_day, -7.5, amount)) AS paid, count(bounced_on) AS bounces
  FROM payment CROSS JOIN quarter WHERE paid_on BETWEEN first_day AND last_day GROUP BY 1),
joined AS (
  SELECT *, date_diff('day', greatest(opened_on, first_day), last_day) + 1 AS days,
         last_value(found) IGNORE NULLS OVER (ORDER BY acct_no) AS held
  FROM account LEFT JOIN own USING (acct_no) LEFT JOIN flats USING (acct_no) LEFT JOIN paid USING (acct_no)
  LEFT JOIN charges ON code = upper(tariff) CROSS JOIN quarter WHERE opened_on <= last_day)
SELECT acct_no, holder, street, upper(tariff) AS code, occupants, flags, opened_on, brought_fwd, pay_day, days,
       coalesce(paid, 0) AS paid, coalesce(bounces, 0) AS bounces, coalesce(held.sewer_rate, 1.5) AS sewer_rate, held.cap AS cap,
       CAST(CAST(CAST(coalesce(held.yearly, 60) AS decimal(20,10)) / day_of_year(date(CAST(year(last_day) AS varchar) || '-12-31')) AS decimal(7,3))
            * days * coalesce(meters, 1) AS decimal(9,2)) AS standing,
       CASE WHEN meters IS NULL THEN 'U' WHEN sub > m3 THEN 'X' WHEN guessed > units / 2 THEN 'E' ELSE 'A' END AS basis,
       CAST(CASE WHEN meters IS NULL THEN CASE occupants WHEN 1 THEN 66 WHEN 2 THEN 110 WHEN 3 THEN 136 WHEN 4 THEN 165 ELSE 200 END * days / 365
                 WHEN sub > m3 THEN CAST(m3 * 0.25 AS decimal(9,1)) ELSE m3 - coalesce(sub, 0) END AS decimal(9,1)) AS m3,
       lpad(CAST(acct_no AS varchar), 6, '0') || '/' || CAST(year(last_day) % 100 * 100 + month(last_day) AS varchar) AS stem
FROM joined;

CREATE TABLE w_bill AS
WITH blocks AS (
  SELECT upper(tariff) AS code,
         array_agg(CAST(ROW(block_no, width_m3, CAST(rate * 1000 AS bigint)) AS ROW(block_no integer, width integer, rate bigint)) ORDER BY block_no) AS blocks
  FROM tariff_block GROUP BY 1),
-- Volumes in tenths, rates in thousandths and money in pence. Unknown occupants make the first block endless.
priced AS (
  SELECT *, CAST(0.01 * reduce(coalesce(blocks, ARRAY[]),
    CAST(ROW(m3 * 10, 0, 2150) AS ROW(rest bigint, pence bigint, rate bigint)),
    (s, b) -> transform(
      ARRAY[coalesce(least(s.rest, (2 * (b.width + IF(b.block_no = 1, 4 * greatest(occupants - 2, 0), 0)) * days + 91) / 182 * 10), s.rest)],
      part -> CAST(ROW(s.rest - part, s.pence + (part * b.rate + 50) / 100, b.rate) AS ROW(rest bigint, pence bigint, rate bigint)))[1],
    s -> s.pence + (s.rest * s.rate + 50) / 100) AS decimal(11,2)) AS water,
    CAST(IF(flags % 2 = 1, 0, CAST(m3 * 0.9 AS integer) * sewer_rate) AS decimal(11,2)) AS sewer
  FROM w_volume LEFT JOIN blocks USING (code)),
adjusted AS (
  SELECT *, CAST(IF(bitwise_and(flags, 6) = 2, greatest(coalesce(standing + water + sewer - cap * 0.25, 0), 0), 0) AS decimal(11,2)) AS relief,
         CAST(IF(flags >= 4, truncate((standing + water) * 0.175, 2), 0) AS decimal(11,2)) AS vat
  FROM priced)
SELECT acct_no, street, occupants, flags, opened_on, brought_fwd, pay_day, basis, days, m3, standing, water, sewer, relief, vat, paid,
       stem || '/' || rpad(upper(to_base(crc32(to_utf8(stem)) % 97, 36)), 2, 'X') AS bill_ref,
       rtrim(substr(upper(element_at(split(holder, ' '), -1)) || ' ' || split(holder, ' ')[1], 1, 14)) AS addressee,
       CAST(brought_fwd + standing + water + sewer - relief + vat - CAST(paid AS decimal(11,2)) AS decimal(11,2)) AS owed,
       IF(occupants > 0, concat_ws(',', IF(basis = 'E', 'estimated'), IF(bounces > 0, 'payment returned'), IF(relief > 0, 'capped'))
          || format(' %,d l/head/day', (2 * CAST(m3 * 1000 AS bigint) + days * occupants) / (2 * days * occupants))) AS message
FROM adjusted;

-- A grant that is too large for what is left is passed over, and a later, smaller one is still paid.
CREATE TABLE bill AS
WITH claims AS (
  SELECT array_agg(ARRAY[acct_no, least((CAST(owed * 100 AS bigint) + 150) / 300, 150)] ORDER BY occupants DESC NULLS FIRST, owed DESC, acct_no) AS claims
  FROM w_bill WHERE bitwise_and(flags, 4) = 0 AND brought_fwd > 0 AND owed > 60),
fund AS (SELECT CAST(sum(water) * 0.02 AS bigint) AS fund FROM w_bill),
shared AS (
  SELECT reduce(claims, CAST(ROW(fund, map()) AS ROW(rest bigint, grants map(bigint, bigint))),
    (s, c) -> IF(c[2] <= s.rest, CAST(ROW(s.rest - c[2], map_concat(s.grants, map(ARRAY[c[1]], ARRAY[c[2]]))) AS ROW(rest bigint, grants map(bigint, bigint))), s),
    s -> s.grants) AS grants
  FROM claims CROSS JOIN fund)
SELECT acct_no, bill_ref, addressee, basis, days, m3, standing, water, sewer, relief, vat, paid, coalesce(hardship, 0) AS hardship,
       owed - coalesce(hardship, 0) AS balance, IF(hardship IS NULL, message, concat_ws(';', message, 'grant')) AS message
FROM (SELECT w_bill.*, element_at(grants, acct_no) AS hardship FROM w_bill CROSS JOIN shared);

-- A date that is moved back to a Friday, or cut to the end of a short month, stays so for the later instalments.
CREATE TABLE instalment AS
WITH plans AS (
  SELECT acct_no, balance, date_add('day', coalesce(pay_day, 15), DATE '${quarter_end}') AS first_due,
         CASE WHEN balance < 50 THEN 2 WHEN balance < 200 THEN 3 WHEN balance < 600 THEN 6 ELSE 10 END AS parts
  FROM bill JOIN account USING (acct_no) WHERE flags >= 8 AND balance >= 10),
sized AS (SELECT *, (CAST(balance * 100 AS bigint) + 50 * parts) / (100 * parts) AS pounds FROM plans)
SELECT acct_no, seq,
       reduce(sequence(1, seq), first_due,
              (due, n) -> transform(ARRAY[date_add('month', IF(n = 1, 0, 1), due)], d -> date_add('day', -greatest(day_of_week(d) - 5, 0), d))[1],
              due -> due) AS due_on,
       IF(seq = parts, balance - pounds * (parts - 1), pounds) AS amount
FROM sized CROSS JOIN UNNEST(sequence(1, parts)) AS t (seq);

-- YEARWEEK's weeks start on Sunday and belong to that Sunday's year.
CREATE TABLE street_round AS
WITH spelled AS (SELECT acct_no, street, opened_on, translate(lower(street), 'éô', 'eo') AS folded FROM account),
streets AS (
  SELECT trim(folded) AS folded, min_by(trim(street), ROW(opened_on, acct_no)) AS street, count(*) AS accounts, count_if(basis = 'E') AS unread,
         array_agg(CAST(m3 * 10 AS bigint) ORDER BY opened_on, acct_no) AS tenths,
         max_by(acct_no, ROW(m3, opened_on, acct_no)) AS top_acct, max(m3) AS top_m3
  FROM bill JOIN spelled USING (acct_no) WHERE basis <> 'U' GROUP BY 1),
stalest AS (
  SELECT folded, date_add('day', 91 - day_of_week(min(last_on)) % 7, min(last_on)) AS sunday
  FROM meter_use JOIN spelled USING (acct_no) WHERE estimated > 0 GROUP BY 1)
SELECT street, accounts, unread, top_acct, top_m3, year(sunday) * 100 + (day_of_year(sunday) + 6) / 7 AS visit_week,
       0.1 * reduce(sequence(1, accounts), tenths[1], (mean, n) -> (2 * (mean * n + tenths[n]) + n + 1) / (2 * (n + 1)), mean -> mean) AS mean_m3
FROM streets LEFT JOIN stalest USING (folded);
