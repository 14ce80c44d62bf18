SET @day = DATE '${audit_date}';

DELETE FROM tls_trust;
INSERT INTO tls_trust
WITH RECURSIVE printed AS (
    SELECT serial_no FROM pki_cert UNION SELECT serial_no FROM pki_crl_entry WHERE feed <> 'ocsp'
), hex_serial AS (
    -- CONV stops at 64 bits, so a serial is read in two halves.
    SELECT serial_no, CAST(CONV(LEFT(digits, 16), 16, 10) AS DECIMAL(20)) * 18446744073709551616
        + CAST(CONV(RIGHT(digits, 16), 16, 10) AS DECIMAL(20)) AS number
    FROM (SELECT serial_no, LPAD(REPLACE(serial_no, '0x', ''), 32, '0') AS digits FROM printed) padded
), entry AS (
    SELECT issuer_key, effective_on, effect, IF(feed = 'ocsp', CAST(serial_no AS DECIMAL(48)), number) AS number
    FROM pki_crl_entry JOIN pki_crl_reason USING (reason_code) LEFT JOIN hex_serial USING (serial_no)
), usable AS (
    SELECT cert_id, subject_key, REPLACE(issuer_key, ':', '') AS issuer_key, not_after,
        extensions ->> '$.basic.ca' = 'true' AS is_ca, CAST(extensions ->> '$.basic.pathlen' AS SIGNED) AS pathlen
    FROM pki_cert c JOIN hex_serial h USING (serial_no)
    WHERE @day BETWEEN not_before AND not_after AND NOT ('revoke' <=> (
        SELECT effect FROM entry e
        WHERE e.issuer_key = REPLACE(c.issuer_key, ':', '') AND e.effective_on <= @day AND e.number = h.number
        ORDER BY e.effective_on DESC LIMIT 1))
), path AS (
    SELECT cert_id AS leaf_id, cert_id, issuer_key, not_after AS until, 1 AS n, CAST(subject_key AS CHAR(800)) AS seen
    FROM usable
    UNION ALL
    SELECT p.leaf_id, c.cert_id, c.issuer_key, LEAST(p.until, c.not_after), p.n + 1, CONCAT(p.seen, ',', c.subject_key)
    FROM path p JOIN usable c ON c.subject_key = p.issuer_key
    WHERE c.is_ca AND NOT FIND_IN_SET(c.subject_key, p.seen) AND (c.pathlen IS NULL OR p.n - 1 <= c.pathlen)
), anchor AS (
    -- An anchor leaves at the first removal that no other listing covers.
    SELECT DISTINCT store, cert_id, (
        SELECT MIN(r.removed_on) FROM pki_anchor r
        WHERE r.store = a.store AND r.cert_id = a.cert_id AND r.removed_on > @day AND NOT EXISTS (
            SELECT 1 FROM pki_anchor o WHERE o.store = r.store AND o.cert_id = r.cert_id
                AND o.added_on <= r.removed_on AND (o.removed_on IS NULL OR o.removed_on > r.removed_on))
    ) AS leaves_on
    FROM pki_anchor a WHERE added_on <= @day AND (removed_on IS NULL OR removed_on > @day)
), anchored AS (
    SELECT leaf_id, store, n, LEAST(until, COALESCE(leaves_on - INTERVAL 1 DAY, until)) AS until
    FROM path JOIN anchor USING (cert_id)
), best AS (
    SELECT *, ROW_NUMBER() OVER (PARTITION BY leaf_id, store ORDER BY until DESC, n) AS choice FROM anchored
), endpoint AS (
    SELECT endpoint_id, TRIM(TRAILING '.' FROM SUBSTRING_INDEX(address, ':', 1)) AS host
    FROM net_endpoint WHERE retired_on IS NULL OR retired_on > @day
), served AS (
    -- A scan that sent no name, or another, saw some other site's certificate.
    SELECT endpoint_id, cert_id, host, ROW_NUMBER() OVER (PARTITION BY endpoint_id ORDER BY scanned_on DESC) AS age
    FROM net_scan JOIN endpoint USING (endpoint_id)
    WHERE scanned_on <= @day AND TRIM(TRAILING '.' FROM handshake ->> '$.sni') COLLATE utf8mb4_0900_ai_ci = host
), live AS (
    SELECT endpoint_id, cert_id, host FROM served WHERE age = 1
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
