DELETE FROM author_royalty;

INSERT INTO author_royalty
SELECT
    a.author_id,
    a.author_name,
    sum(s.copies) AS copies,
    sum(s.amount) AS gross,
    sum(s.amount * c.rate) AS royalty
FROM ods_sale AS s
JOIN dim_contract AS c
    ON c.book_id = s.book_id
    AND CAST(s.sold_at AS DATE) BETWEEN c.valid_from AND coalesce(c.valid_to, DATE '9999-12-31')
JOIN dim_author AS a ON a.author_id = c.author_id
WHERE NOT EXISTS (SELECT 1 FROM ods_refund AS r WHERE r.sale_id = s.sale_id AND r.status = 'APPROVED')
GROUP BY a.author_id, a.author_name;
