DELETE FROM receipt_gap;
INSERT INTO receipt_gap
WITH book AS (SELECT * FROM receipt_book WHERE state = '已缴销'),
entry AS (SELECT book_id, CAST(REPLACE(receipt_no, 'No.', '') AS SIGNED) AS n FROM receipt_entry),
posts AS (
    SELECT book_id, n FROM entry JOIN book USING (book_id) WHERE n BETWEEN start_no AND end_no
    UNION SELECT book_id, start_no - 1 FROM book
    UNION SELECT book_id, end_no + 1 FROM book
)
SELECT book_id, n + 1, next_n - 1, next_n - n - 1
FROM (SELECT *, LEAD(n) OVER (PARTITION BY book_id ORDER BY n) AS next_n FROM posts) pairs
WHERE next_n > n + 1;
