CREATE TABLE dim_author (
    author_id INTEGER,
    author_name VARCHAR
);

CREATE TABLE dim_contract (
    book_id INTEGER,
    author_id INTEGER,
    rate DECIMAL(4, 2),
    valid_from DATE,
    valid_to DATE
);
COMMENT ON COLUMN dim_contract.rate IS 'The author''s share of a sale: 0.12 is 12%';

CREATE TABLE ods_sale (
    sale_id BIGINT,
    book_id INTEGER,
    sold_at TIMESTAMP,
    copies INTEGER,
    amount DECIMAL(10, 2)
);

CREATE TABLE ods_refund (
    refund_id BIGINT,
    sale_id BIGINT,
    status VARCHAR
);
COMMENT ON COLUMN ods_refund.sale_id IS 'Null for a goodwill credit, which belongs to no sale';

CREATE TABLE ods_review (
    book_id INTEGER,
    stars INTEGER
);

CREATE TABLE author_royalty (
    author_id INTEGER,
    author_name VARCHAR,
    copies BIGINT,
    gross DECIMAL(14, 2),
    royalty DECIMAL(16, 4)
);
