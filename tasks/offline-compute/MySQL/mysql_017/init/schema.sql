CREATE TABLE db_instance (
    instance_id INT PRIMARY KEY,
    tier VARCHAR(4),
    state VARCHAR(6)
);

CREATE TABLE bak_policy (
    tier VARCHAR(4) PRIMARY KEY,
    max_age_hours INT
);

CREATE TABLE bak_job (
    job_id INT PRIMARY KEY,
    instance_id INT,
    kind VARCHAR(6),
    started_at DATETIME,
    finished_at DATETIME,
    result VARCHAR(6),
    size_mb INT
);

CREATE TABLE bak_bucket (
    bucket VARCHAR(20),
    city VARCHAR(8)
);

CREATE TABLE bak_overdue (
    instance_id INT PRIMARY KEY,
    last_backup_at DATETIME,
    age_hours INT
);
