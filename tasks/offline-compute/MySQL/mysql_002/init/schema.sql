CREATE TABLE pay_channel (
    channel VARCHAR(8) PRIMARY KEY,
    utc_offset_hours INT,
    cut_hour INT COMMENT '账单日 D 从当地 D 日该整点（含）起，共 24 小时',
    hold_days INT COMMENT '挂账天数',
    amount_unit VARCHAR(4) COMMENT '账单金额单位'
);

CREATE TABLE pay_status (
    status INT PRIMARY KEY,
    label VARCHAR(30),
    funds_moved TINYINT
);

CREATE TABLE pay_txn (
    txn_id INT PRIMARY KEY,
    channel VARCHAR(8),
    trade_no VARCHAR(24),
    biz_type VARCHAR(8),
    amount_fen BIGINT,
    status INT,
    finished_at DATETIME COMMENT 'UTC，网关回写',
    created_at DATETIME COMMENT 'UTC，下单时数据库生成；订单两分钟内完成或关闭',
    gateway VARCHAR(8)
);

CREATE TABLE bill_file (
    file_id INT PRIMARY KEY,
    channel VARCHAR(8),
    bill_date DATE,
    version INT,
    check_result VARCHAR(12)
);

CREATE TABLE bill_line (
    file_id INT,
    line_no INT,
    trade_no VARCHAR(30),
    kind VARCHAR(12),
    amount VARCHAR(20),
    memo VARCHAR(40),
    PRIMARY KEY (file_id, line_no)
);

CREATE TABLE rec_break (
    channel VARCHAR(8),
    trade_no VARCHAR(24) COLLATE utf8mb4_bin,
    biz_type VARCHAR(8),
    break_type VARCHAR(8),
    our_fen BIGINT,
    their_fen BIGINT,
    status VARCHAR(10),
    opened_on DATE,
    closed_on DATE,
    PRIMARY KEY (channel, trade_no, biz_type)
);

CREATE TABLE rec_daily (
    bill_date DATE,
    channel VARCHAR(8),
    matched_cnt INT NOT NULL,
    our_net_fen BIGINT NOT NULL,
    their_net_fen BIGINT NOT NULL,
    PRIMARY KEY (bill_date, channel)
);
