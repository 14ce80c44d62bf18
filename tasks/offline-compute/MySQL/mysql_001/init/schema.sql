CREATE TABLE inv_move (
    move_id INT PRIMARY KEY,
    warehouse VARCHAR(8),
    sku VARCHAR(12),
    move_type CHAR(3),
    posted_at DATETIME,
    qty INT COMMENT 'In uom',
    uom VARCHAR(8),
    price DECIMAL(12,2) COMMENT 'Receipts only, for one uom',
    currency CHAR(3) COMMENT 'Of the price and the charges',
    charges JSON,
    reverses_id INT COMMENT 'Any posting of the document that this one reverses',
    sent_id INT COMMENT 'Arriving transfers only: the movement that sent the items',
    doc_no VARCHAR(10) COMMENT 'The number on the paperwork of the warehouse',
    supplier VARCHAR(12)
);

CREATE TABLE ap_statement (
    supplier VARCHAR(12),
    currency CHAR(3),
    month CHAR(7) COMMENT 'Of posting, up to the close',
    goods_billed DECIMAL(14,2) COMMENT 'Without charges',
    PRIMARY KEY (supplier, currency, month)
);

CREATE TABLE inv_move_type (
    move_type CHAR(3) PRIMARY KEY,
    label VARCHAR(40),
    direction VARCHAR(4),
    gl_account VARCHAR(30)
);

CREATE TABLE inv_pack (
    sku VARCHAR(12),
    uom VARCHAR(8),
    valid_from DATE,
    items INT,
    PRIMARY KEY (sku, uom, valid_from)
);

CREATE TABLE fin_charge_code (
    code VARCHAR(8) PRIMARY KEY,
    treatment VARCHAR(12)
);

CREATE TABLE fin_fx (
    currency CHAR(3),
    rate_date DATE,
    per_units INT,
    usd DECIMAL(10,4) COMMENT 'Dollars for per_units of the currency',
    PRIMARY KEY (currency, rate_date)
);

CREATE TABLE inv_standard_cost (
    sku VARCHAR(12) PRIMARY KEY,
    usd DECIMAL(10,2)
) COMMENT 'Budget figures';

CREATE TABLE fin_issue_cost (
    issue_id INT PRIMARY KEY COMMENT 'The move_id',
    served INT NOT NULL,
    short INT NOT NULL,
    cost_usd DECIMAL(14,2) NOT NULL
);

CREATE TABLE fin_stock_value (
    warehouse VARCHAR(8),
    sku VARCHAR(12),
    items INT NOT NULL,
    value_usd DECIMAL(14,2) NOT NULL,
    PRIMARY KEY (warehouse, sku)
);
