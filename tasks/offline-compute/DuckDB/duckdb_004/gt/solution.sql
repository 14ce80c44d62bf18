DELETE FROM reader_fine;

INSERT INTO reader_fine
WITH renewed AS (
    SELECT loan_id, arg_max(new_due_on, renewal_id) AS due_on FROM ods_renewal WHERE result = '获批' GROUP BY loan_id
),
span AS (
    SELECT l.*, coalesce(r.due_on, l.due_on) AS last_due, least(returned_on, DATE '${as_of}') AS ends_on
    FROM ods_loan AS l LEFT JOIN renewed AS r USING (loan_id)
),
late AS (
    SELECT *, ends_on - last_due - (
        SELECT count(DISTINCT closed_on) FROM dim_closed_day AS c
        WHERE c.branch IN (span.branch, '全馆') AND closed_on > last_due AND closed_on <= ends_on
    ) AS open_days
    FROM span
)
SELECT reader_id, count(*), sum(least(open_days * fen_per_day, cap_fen)) * 0.01
FROM late JOIN dim_fine_rule USING (item_type)
WHERE open_days > 0
GROUP BY reader_id;
