CREATE TABLE sem_group (
    group_id INT PRIMARY KEY,
    default_bid_fen INT,
    floor_bid_fen INT,
    is_deleted TINYINT
);

CREATE TABLE sem_match_alias (
    alias VARCHAR(10) PRIMARY KEY,
    match_type VARCHAR(8)
);

CREATE TABLE sem_upload (
    batch_date DATE,
    row_no INT,
    group_id INT,
    keyword VARCHAR(60),
    match_text VARCHAR(10),
    bid VARCHAR(10),
    state VARCHAR(4),
    PRIMARY KEY (batch_date, row_no)
);

CREATE TABLE sem_negative_word (
    group_id INT,
    word VARCHAR(20)
);

CREATE TABLE sem_keyword (
    group_id INT,
    keyword VARCHAR(60) COLLATE utf8mb4_0900_as_ci,
    match_type VARCHAR(8),
    bid_fen INT NOT NULL,
    state VARCHAR(4) NOT NULL,
    created_on DATE NOT NULL,
    updated_on DATE NOT NULL,
    PRIMARY KEY (group_id, keyword, match_type),
    CHECK (bid_fen > 0)
);
