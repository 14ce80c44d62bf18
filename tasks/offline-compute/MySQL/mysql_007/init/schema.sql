CREATE TABLE mon_service (
    service VARCHAR(16) PRIMARY KEY,
    slow_ms INT COMMENT 'NULL: no limit'
);

CREATE TABLE mon_placement (
    service VARCHAR(16),
    runs_on VARCHAR(16),
    valid_from DATETIME COMMENT 'UTC',
    valid_to DATETIME COMMENT 'Exclusive. NULL: still there',
    PRIMARY KEY (service, runs_on, valid_from)
);

CREATE TABLE mon_region (
    region VARCHAR(8) PRIMARY KEY,
    votes TINYINT,
    latency_unit VARCHAR(2) COMMENT 'Of the agent that the region started with',
    clock_offset_min INT COMMENT 'How far its probe times are ahead of UTC'
);

CREATE TABLE mon_result (
    result VARCHAR(16) PRIMARY KEY,
    meaning VARCHAR(14)
);

CREATE TABLE mon_probe (
    service VARCHAR(16),
    region VARCHAR(8),
    probed_at DATETIME,
    result VARCHAR(16),
    latency INT,
    agent VARCHAR(8),
    detail VARCHAR(40),
    PRIMARY KEY (service, region, probed_at)
);

CREATE TABLE chg_window (
    change_id INT,
    revision INT COMMENT 'The highest of a change replaces the others',
    service VARCHAR(16),
    starts_at DATETIME COMMENT 'UTC',
    ends_at DATETIME,
    state VARCHAR(10),
    PRIMARY KEY (change_id, revision, service)
);

CREATE TABLE mon_outage (
    service VARCHAR(16),
    started_at DATETIME,
    ended_at DATETIME NOT NULL,
    down_minutes INT NOT NULL,
    billable_minutes INT NOT NULL,
    PRIMARY KEY (service, started_at),
    CHECK (billable_minutes <= down_minutes)
);
