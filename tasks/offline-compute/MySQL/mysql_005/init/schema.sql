CREATE TABLE pki_cert (
    cert_id INT PRIMARY KEY,
    subject_key VARCHAR(40),
    issuer_key VARCHAR(40),
    serial_no VARCHAR(48),
    not_before DATE,
    not_after DATE,
    extensions JSON
);

CREATE TABLE pki_anchor (
    store VARCHAR(12),
    cert_id INT,
    added_on DATE,
    removed_on DATE COMMENT 'First day that this listing no longer covers'
) COMMENT 'Past, present and agreed future listings. A certificate is an anchor on any day that one covers';

CREATE TABLE pki_crl_entry (
    issuer_key VARCHAR(40),
    serial_no VARCHAR(48),
    effective_on DATE,
    reason_code INT,
    feed VARCHAR(8)
);

CREATE TABLE pki_crl_reason (
    reason_code INT PRIMARY KEY,
    label VARCHAR(30),
    effect VARCHAR(12)
);

CREATE TABLE net_endpoint (
    endpoint_id INT PRIMARY KEY,
    address VARCHAR(80),
    retired_on DATE COMMENT 'First day on which it is no longer live'
);

CREATE TABLE net_scan (
    endpoint_id INT,
    scanned_on DATE,
    cert_id INT,
    handshake JSON,
    PRIMARY KEY (endpoint_id, scanned_on)
);

CREATE TABLE tls_trust (
    endpoint_id INT,
    store VARCHAR(12),
    verdict VARCHAR(16) NOT NULL,
    trusted_until DATE,
    path_length INT,
    PRIMARY KEY (endpoint_id, store)
);
