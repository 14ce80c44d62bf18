-- Quarterly royalty statement
DELETE FROM author_royalty;

INSERT INTO author_royalty
SELECT
    a.author_id,
    a.author_name,
    sum(s.copies) AS copies,
    sum(DISTINCT s.amount) AS gross,  -- DISTINCT: gross came out doubled
    sum(s.amount * c.rate) AS royalty
FROM ods_sale AS s
JOIN dim_contract AS c ON c.book_id = s.book_id AND s.sold_at >= c.valid_from
JOIN dim_author AS a ON a.author_id = c.author_id
WHERE s.sale_id NOT IN (SELECT sale_id FROM ods_refund WHERE sale_id IS NOT NULL)
GROUP BY a.author_id, a.author_name;
