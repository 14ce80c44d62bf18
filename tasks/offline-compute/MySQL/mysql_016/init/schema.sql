CREATE TABLE ar_term (
    term VARCHAR(10) PRIMARY KEY,
    counted_from VARCHAR(10) COMMENT '起算日',
    days INT
);

CREATE TABLE ar_invoice (
    invoice_id INT PRIMARY KEY,
    customer_id INT,
    issued_on DATE,
    term VARCHAR(10),
    amount DECIMAL(12,2) COMMENT '元',
    state VARCHAR(4)
);

CREATE TABLE ar_receipt (
    receipt_id INT PRIMARY KEY,
    customer_id INT,
    invoice_id INT,
    received_on DATE,
    amount_fen BIGINT,
    bounced_on DATE COMMENT '银行退回日'
);

CREATE TABLE ar_credit_limit (
    customer_id INT,
    amount INT
);

CREATE TABLE ar_aging (
    customer_id INT PRIMARY KEY,
    not_due DECIMAL(14,2),
    due_1_30 DECIMAL(14,2),
    due_31_90 DECIMAL(14,2),
    due_over_90 DECIMAL(14,2),
    prepaid DECIMAL(14,2)
);
