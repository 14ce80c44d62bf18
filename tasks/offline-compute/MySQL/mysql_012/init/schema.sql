CREATE TABLE hr_employee (
    emp_id INT PRIMARY KEY,
    manager_id INT
);

CREATE TABLE hr_spell (
    emp_id INT,
    hired_on DATE,
    last_day DATE
);

CREATE TABLE hr_username (
    username VARCHAR(20),
    emp_id INT,
    held_from DATE,
    held_to DATE COMMENT '含当天，空表示至今'
);

CREATE TABLE iam_account (
    account_id INT PRIMARY KEY,
    app VARCHAR(8),
    login VARCHAR(50),
    state VARCHAR(8),
    created_on DATE
);

CREATE TABLE iam_state (
    app VARCHAR(8),
    state VARCHAR(8),
    meaning VARCHAR(4)
);

CREATE TABLE iam_waiver (
    account_id INT COMMENT '空表示尚未关联账号的申请',
    valid_from DATE,
    valid_to DATE COMMENT '含当天'
);

CREATE TABLE hr_badge (
    emp_id INT,
    office VARCHAR(8)
);

CREATE TABLE iam_finding (
    account_id INT PRIMARY KEY,
    finding VARCHAR(10) NOT NULL,
    emp_id INT,
    days_overdue INT,
    handler_id INT
);
