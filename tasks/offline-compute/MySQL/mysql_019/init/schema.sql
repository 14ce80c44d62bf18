CREATE TABLE api_token (
    token_id VARCHAR(12) COLLATE utf8mb4_bin PRIMARY KEY,
    grants JSON,
    revoked_on DATE
);

CREATE TABLE api_route (
    route VARCHAR(30) PRIMARY KEY,
    scope VARCHAR(20) COMMENT 'NULL for a public route'
);

CREATE TABLE api_call (
    call_id INT PRIMARY KEY,
    token VARCHAR(12),
    route VARCHAR(30),
    status INT
);

CREATE TABLE api_scope (
    scope VARCHAR(20) PRIMARY KEY,
    risk VARCHAR(8)
);

CREATE TABLE api_rate_limit (
    route VARCHAR(30),
    per_minute INT
);

CREATE TABLE sec_unused_scope (
    token_id VARCHAR(12) COLLATE utf8mb4_bin,
    scope VARCHAR(20),
    risk VARCHAR(8) NOT NULL,
    PRIMARY KEY (token_id, scope)
);
