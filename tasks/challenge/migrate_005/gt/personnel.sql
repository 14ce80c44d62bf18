CREATE TEMP MACRO check_char(_id) AS '10X98765432'[list_sum([TRY_CAST(_id[i] AS INT) * (1 << (18 - i)) FOR i IN range(1, 18)])::INT % 11 + 1];

CREATE OR REPLACE TABLE hr_profile AS
WITH typed AS (
  SELECT *, upper(replace(id_card, ' ', '')) AS card, card[:6] || '19' || card[7:] AS longer, least(left_on, m_last()) AS until, age((until + 1)::TIMESTAMP, hired::TIMESTAMP) AS served
  FROM staff WHERE hired <= m_last() AND coalesce(left_on >= m_first(), true)),
raised AS (SELECT *, IF(length(card) = 15, longer || check_char(longer), card) AS id18 FROM typed),
parsed AS (
  SELECT *, IF(length(id18) <> 18, NULL, IF(id18[17] IN ('1', '3', '5', '7', '9'), '男', '女')) AS sex, check_char(id18) AS wanted,
         IF(length(id18) = 18, try_strptime(id18[7:14], '%Y%m%d')::DATE, NULL) AS born, year(born) * 12 + month(born) - 1 AS m,
         IF(sex = '男', born + INTERVAL 60 YEAR + to_months(greatest(least((m - 1965 * 12) // 4 + 1, 36), 0)::INT),
            born + to_months(600 + greatest(least((m - 1975 * 12) // 2 + 1, 60), 0)::INT))::DATE AS retire_on,
         CASE WHEN length(id18) <> 18 THEN '位数不对' WHEN id18 IS NOT NULL AND born IS NULL THEN '生日无效' WHEN id18[18] <> wanted THEN '校验位应为' || wanted END AS problem,
         first(staff_id) OVER (PARTITION BY id18 ORDER BY hired, staff_id) AS first_id, year(served) + IF(month(served) >= 6, 1, 0.5) AS owed
  FROM raised)
SELECT staff_id, id18, IF(first_id = staff_id, problem, concat(problem || '，', '与', first_id, '重复')) AS id_problem, sex, born,
       year(served) || '年' || month(served) || '个月' AS service, retire_on,
       CASE WHEN served >= INTERVAL 20 YEAR THEN 15 WHEN served >= INTERVAL 10 YEAR THEN 10 WHEN served >= INTERVAL 1 YEAR THEN 5 ELSE 0 END
         * (until - greatest(hired, date_trunc('year', m_first())::DATE) + 1) * 2 // 365 * 0.5 AS leave_days,
       IF(in_month(left_on) AND coalesce(left_on < retire_on, true), fen(IF(base_pay > 9000, 9000 * least(owed, 12), greatest(base_pay, 2490) * owed)), NULL) AS severance
FROM parsed;

CREATE OR REPLACE TABLE hr_reminder AS
SELECT *, (SELECT max(cal_day) FROM w_calendar WHERE working AND cal_day <= due - 5) AS handle_by
FROM (SELECT staff_id, unnest(['转正', '续签', '无固定期限', '生日', '退休']) AS matter,
             unnest([hired + to_months(IF(post = '司机', 6, 2)) - INTERVAL 1 DAY, hired + INTERVAL 3 YEAR - INTERVAL 1 DAY, hired + INTERVAL 6 YEAR,
                     born + to_years(year(age(m_last()::TIMESTAMP, born::TIMESTAMP))::INT + 1), retire_on::TIMESTAMP])::DATE AS due
      FROM staff JOIN hr_profile USING (staff_id) WHERE left_on IS NULL)
WHERE due >= m_next() AND due < m_next() + INTERVAL 3 MONTH;
