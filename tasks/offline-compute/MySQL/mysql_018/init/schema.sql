CREATE TABLE perf_host (
    host VARCHAR(12) PRIMARY KEY,
    cluster VARCHAR(10),
    env VARCHAR(8)
);

CREATE TABLE perf_sample (
    sample_id INT PRIMARY KEY,
    host VARCHAR(12),
    digest CHAR(8),
    hour_start DATETIME COMMENT 'UTC',
    calls INT,
    total_us BIGINT COMMENT 'Microseconds, for all the calls'
);

CREATE TABLE perf_digest_text (
    digest CHAR(8) PRIMARY KEY,
    statement VARCHAR(80)
);

CREATE TABLE perf_digest_daily (
    stat_date DATE,
    cluster VARCHAR(10),
    digest CHAR(8),
    calls INT NOT NULL,
    avg_ms DECIMAL(12,2) NOT NULL,
    hosts INT NOT NULL,
    PRIMARY KEY (stat_date, cluster, digest)
);
