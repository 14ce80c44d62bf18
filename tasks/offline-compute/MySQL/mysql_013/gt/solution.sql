DELETE FROM ipam_free_range;
INSERT INTO ipam_free_range
WITH subnet AS (
    SELECT subnet_id, vrf, INET_ATON(gateway) AS gateway, INET_ATON(SUBSTRING_INDEX(cidr, '/', 1)) AS lo,
        INET_ATON(SUBSTRING_INDEX(cidr, '/', 1)) + (1 << (32 - SUBSTRING_INDEX(cidr, '/', -1))) - 1 AS hi
    FROM ipam_subnet WHERE state = '在用'
), parsed AS (
    SELECT vrf, INET_ATON(REGEXP_SUBSTR(address, '[0-9.]+')) AS a,
        INET_ATON(TRIM(SUBSTRING_INDEX(SUBSTRING_INDEX(address, '/', 1), '-', -1))) AS b,
        IF(address LIKE '%/%', (1 << (32 - SUBSTRING_INDEX(address, '/', -1))) - 1, 0) AS host_bits
    FROM ipam_claim WHERE released_on IS NULL
), claim AS (
    SELECT vrf, a & ~host_bits AS lo, b | host_bits AS hi FROM parsed
), taken AS (
    SELECT subnet_id, GREATEST(c.lo, s.lo) AS lo, LEAST(c.hi, s.hi) AS hi
    FROM subnet s JOIN claim c ON c.vrf = s.vrf AND c.lo <= s.hi AND c.hi >= s.lo
    UNION SELECT subnet_id, lo, lo FROM subnet
    UNION SELECT subnet_id, hi, hi FROM subnet
    UNION SELECT subnet_id, gateway, gateway FROM subnet WHERE gateway IS NOT NULL
), edges AS (
    SELECT subnet_id, lo,
        MAX(hi) OVER (PARTITION BY subnet_id ORDER BY lo, hi ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reach
    FROM taken
)
SELECT subnet_id, INET_NTOA(reach + 1), INET_NTOA(lo - 1), lo - reach - 1 FROM edges WHERE lo > reach + 1;
