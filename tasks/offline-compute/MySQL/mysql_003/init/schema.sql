CREATE TABLE hd_audit (
    ticket_id INT,
    seq INT,
    event_at DATETIME COMMENT 'UTC',
    changes JSON,
    PRIMARY KEY (ticket_id, seq)
);

CREATE TABLE hd_status (
    status VARCHAR(20) PRIMARY KEY,
    waiting_on VARCHAR(10) COMMENT 'Who owns the next step'
);

CREATE TABLE hd_desk (
    desk VARCHAR(8) PRIMARY KEY,
    tz VARCHAR(40)
);

CREATE TABLE hd_hours (
    desk VARCHAR(8),
    iso_weekday INT,
    opens TIME,
    closes TIME COMMENT 'Exclusive'
);

CREATE TABLE hd_holiday (
    desk VARCHAR(8),
    day DATE,
    opens TIME,
    closes TIME
);

CREATE TABLE hd_policy (
    priority CHAR(2),
    valid_from DATE,
    target_hours DECIMAL(5,1),
    cover VARCHAR(10)
);

CREATE TABLE hd_survey (
    ticket_id INT,
    stars INT
);

CREATE TABLE sla_ticket_clock (
    ticket_id INT PRIMARY KEY,
    used_minutes INT NOT NULL,
    target_minutes INT NOT NULL,
    breached_at DATETIME
);
