CREATE TABLE checkin_log (
    id INT PRIMARY KEY,
    user_id INT,
    checked_at DATETIME COMMENT 'UTC'
);

CREATE TABLE makeup_order (
    id INT PRIMARY KEY,
    user_id INT,
    study_date DATE COMMENT '被补的学习日',
    state VARCHAR(6)
);

CREATE TABLE service_pause (
    first_date DATE,
    last_date DATE COMMENT '含当天',
    reason VARCHAR(20)
);

CREATE TABLE user_profile (
    user_id INT PRIMARY KEY,
    wordbook VARCHAR(10)
);

CREATE TABLE user_streak (
    user_id INT PRIMARY KEY,
    total_days INT,
    longest_days INT,
    current_days INT
);
