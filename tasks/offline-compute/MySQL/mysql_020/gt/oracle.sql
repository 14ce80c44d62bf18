SELECT book_id, min(n) AS first_no, max(n) AS last_no, count(*) AS missing_cnt
FROM (
    SELECT *, n - row_number() OVER (PARTITION BY book_id ORDER BY n) AS run
    FROM (
        SELECT book_id, unnest(generate_series(start_no, end_no)) AS n FROM receipt_book WHERE state = '已缴销'
        EXCEPT SELECT book_id, regexp_extract(receipt_no, '\d+')::INT FROM receipt_entry
    )
) GROUP BY book_id, run
