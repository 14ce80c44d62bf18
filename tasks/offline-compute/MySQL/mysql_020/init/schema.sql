CREATE TABLE receipt_book (
    book_id INT PRIMARY KEY,
    store VARCHAR(10),
    start_no INT,
    end_no INT COMMENT '含',
    state VARCHAR(6)
);

CREATE TABLE receipt_entry (
    entry_id INT PRIMARY KEY,
    book_id INT,
    receipt_no VARCHAR(12),
    state VARCHAR(4)
);

CREATE TABLE store_contact (
    store VARCHAR(10),
    manager VARCHAR(8)
);

CREATE TABLE receipt_gap (
    book_id INT,
    first_no INT,
    last_no INT NOT NULL,
    missing_cnt INT NOT NULL,
    PRIMARY KEY (book_id, first_no)
);
