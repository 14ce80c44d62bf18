SET @day = DATE '${audit_date}';

DELETE FROM tls_trust;
INSERT INTO tls_trust
WITH RECURSIVE usable AS (
    SELECT cert_id, subject_key, REPLACE(issuer_key, ':', '') AS issuer_key, not_after,
        extensions ->> '$.basic.ca' = 'true' AS is_ca, CAST(extensions ->> '$.basic.pathlen' AS SIGNED) AS pathlen
    FROM pki_cert c
    WHERE @day BETWEEN not_before AND not_after AND NOT ('revoke' <=> (
        SELECT effect FROM pki_crl_entry e JOIN pki_crl_reason USING (reason_code)
        WHERE e.issuer_key = REPLACE(c.issuer_key, ':', '') AND e.effective_on <= @day
            AND CONV(REPLACE(e.serial_no, '0x', ''), IF(e.feed = 'ocsp', 10, 16), 10) = CONV(c.serial_no, 16, 10)
        ORDER BY e.effective_on DESC LIMIT 1))
), path AS (
    SELECT cert_id AS leaf_id, cert_id, issuer_key, not_after AS until, 1 AS n, CAST(subject_key AS CHAR(800)) AS seen
    FROM usable
    UNION ALL
    SELECT p.leaf_id, c.cert_id, c.issuer_key, LEAST(p.until, c.not_after), p.n + 1, CONCAT(p.seen, ',', c.subject_key)
    FROM path p JOIN usable c ON c.subject_key = p.issuer_key
    WHERE c.is_ca AND NOT FIND_IN_SET(c.subject_key, p.seen) AND (c.pathlen IS NULL OR p.n - 1 <= c.pathlen)
), anchored AS (
    SELECT leaf_id, store, n, LEAST(until, COALESCE(removed_on - INTERVAL 1 DAY, until)) AS until
    FROM path JOIN pki_anchor USING (cert_id) WHERE added_on <= @day AND (removed_on IS NULL OR removed_on > @day)
), best AS (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY leaf_id, store ORDER BY until DESC, n) AS choice FROM anchored
), served AS (
    -- A scan that sent no name saw the load balancer's default certificate.
    SELECT endpoint_id, cert_id, ROW_NUMBER() OVER (PARTITION BY endpoint_id ORDER BY scanned_on DESC) AS age
    FROM net_scan WHERE scanned_on <= @day AND handshake ->> '$.sni' IS NOT NULL
), live AS (
    SELECT endpoint_id, cert_id, TRIM(TRAILING '.' FROM SUBSTRING_INDEX(address, ':', 1)) AS host
    FROM net_endpoint JOIN served USING (endpoint_id) WHERE age = 1 AND (retired_on IS NULL OR retired_on > @day)
), named AS (
    SELECT DISTINCT endpoint_id
    FROM live JOIN pki_cert c USING (cert_id), JSON_TABLE(c.extensions, '$.san[*]' COLUMNS (name VARCHAR(99) PATH '$')) j
    WHERE j.name COLLATE utf8mb4_0900_ai_ci IN (CONCAT('DNS:', host), CONCAT('DNS:*', SUBSTRING(host, LOCATE('.', host))))
)
SELECT e.endpoint_id, s.store,
    CASE WHEN m.endpoint_id IS NULL THEN 'NAME_MISMATCH' WHEN b.n IS NULL THEN 'UNTRUSTED' ELSE 'TRUSTED' END, b.until, b.n
FROM live e CROSS JOIN (SELECT DISTINCT store FROM pki_anchor) s
LEFT JOIN named m ON m.endpoint_id = e.endpoint_id
LEFT JOIN best b ON b.leaf_id = e.cert_id AND b.store = s.store AND b.choice = 1 AND m.endpoint_id IS NOT NULL;
