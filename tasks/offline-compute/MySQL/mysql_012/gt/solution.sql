SET @day = DATE '${audit_date}';

DELETE FROM iam_finding;
INSERT INTO iam_finding
WITH RECURSIVE staff AS (
    SELECT emp_id, manager_id, MAX(hired_on <= @day AND (last_day IS NULL OR last_day >= @day)) AS working,
        MAX(IF(last_day < @day, last_day, NULL)) AS left_on
    FROM hr_employee JOIN hr_spell USING (emp_id) GROUP BY emp_id, manager_id
), climb AS (
    SELECT emp_id, manager_id AS boss FROM staff WHERE NOT working
    UNION SELECT c.emp_id, s.manager_id FROM climb c JOIN staff s ON s.emp_id = c.boss WHERE NOT s.working
), handler AS (
    SELECT c.emp_id, c.boss FROM climb c JOIN staff s ON s.emp_id = c.boss WHERE s.working
)
SELECT a.account_id, IF(u.emp_id IS NULL, 'NO_OWNER', 'LEAVER'), u.emp_id, DATEDIFF(@day, left_on), h.boss
FROM iam_account a JOIN iam_state USING (app, state)
LEFT JOIN hr_username u ON u.username = SUBSTRING_INDEX(SUBSTRING_INDEX(login, '\\', -1), '@', 1)
    AND created_on BETWEEN held_from AND COALESCE(held_to, '9999-12-31')
LEFT JOIN staff s ON s.emp_id = u.emp_id
LEFT JOIN handler h ON h.emp_id = u.emp_id
WHERE meaning = '启用' AND NOT COALESCE(s.working, 0)
    AND NOT EXISTS (SELECT 1 FROM iam_waiver w WHERE w.account_id = a.account_id AND @day BETWEEN valid_from AND valid_to);
