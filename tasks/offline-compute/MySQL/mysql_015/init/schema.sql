CREATE TABLE ad_brand (
    brand_id INT PRIMARY KEY,
    company VARCHAR(20),
    category VARCHAR(12) COMMENT 'NULL: competes with nobody'
);

CREATE TABLE ad_placement (
    placement VARCHAR(16) PRIMARY KEY,
    capacity INT COMMENT 'Slots a day'
);

CREATE TABLE ad_capacity_override (
    placement VARCHAR(16),
    day DATE,
    capacity INT,
    PRIMARY KEY (placement, day)
);

CREATE TABLE ad_request (
    request_id INT PRIMARY KEY,
    brand_id INT,
    placement VARCHAR(16),
    first_day DATE,
    last_day DATE,
    slots INT,
    received_at DATETIME
);

CREATE TABLE ad_cancellation (
    request_id INT PRIMARY KEY,
    reason VARCHAR(20)
);

CREATE TABLE ad_rate_card (
    placement VARCHAR(16),
    usd_per_slot INT
);

CREATE TABLE ad_decision (
    request_id INT PRIMARY KEY,
    decision VARCHAR(10) NOT NULL,
    decided_on DATE NOT NULL,
    FOREIGN KEY (request_id) REFERENCES ad_request (request_id)
);
