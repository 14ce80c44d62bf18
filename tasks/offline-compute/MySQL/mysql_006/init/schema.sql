CREATE TABLE post (
    post_id INT PRIMARY KEY,
    merged_into INT,
    state VARCHAR(6)
);

CREATE TABLE cmt_comment (
    comment_id INT PRIMARY KEY,
    post_id INT,
    parent_id INT,
    author VARCHAR(16) COMMENT '开放平台 ID，区分大小写',
    created_at DATETIME,
    deleted_at DATETIME COMMENT '作者自删时间，老客户端用 1970-01-01 表示未删除'
);

CREATE TABLE cmt_action (
    action VARCHAR(10) PRIMARY KEY,
    effect VARCHAR(8)
);

CREATE TABLE cmt_review_log (
    log_id INT PRIMARY KEY,
    comment_id INT,
    action VARCHAR(10),
    acted_at DATETIME,
    undoes_log_id INT COMMENT '本条撤销的记录',
    reviewer VARCHAR(10)
);

CREATE TABLE ops_release (
    released_at DATETIME,
    note VARCHAR(80)
);

CREATE TABLE user_state_log (
    author VARCHAR(16),
    changed_at DATETIME,
    state VARCHAR(6)
);

CREATE TABLE cmt_like (
    comment_id INT,
    likes INT
);

CREATE TABLE cmt_display (
    comment_id INT PRIMARY KEY,
    post_id INT,
    display VARCHAR(12),
    floor_no INT,
    reply_cnt INT
);

CREATE TABLE post_comment_stat (
    post_id INT PRIMARY KEY,
    comment_cnt INT,
    author_cnt INT
);
