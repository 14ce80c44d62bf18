CREATE OR REPLACE TEMP TABLE checked AS
WITH cleaned AS (
    SELECT customer_id, full_name, upper(trim(id_card)) AS card,
        try_strptime(card[7:14], '%Y%m%d') AS born,
        (replace('${bizdate}', '-', '')::INT - try_cast(card[7:14] AS INT)) // 10000 AS age,
        [regexp_replace(translate(c.value, ' -', ''), '^\+86', '') FOR c IN contacts IF c.kind = '手机'] AS numbers,
        [n FOR n IN numbers IF regexp_full_match(n, '1\d{10}')][1] AS phone,
        list_sum([try_cast(card[i] AS INT) * (1 << (18 - i)) FOR i IN range(1, 18)])::BIGINT % 11 AS remainder
    FROM ods.customer
    WHERE customer_id IN (
        SELECT customer_id FROM ods.consent_log
        WHERE purpose = '第三方共享' AND decided_at < DATE '${bizdate}' + 1
        GROUP BY customer_id HAVING arg_max(decision, decided_at) = '同意'
    )
)
SELECT *,
    CASE
        WHEN (regexp_full_match(card, '\d{17}.') AND born IS NOT NULL AND card[18] = '10X98765432'[remainder + 1]) IS NOT TRUE
            THEN '证件无效'
        WHEN age < 18 THEN '未成年'
        WHEN phone IS NULL THEN '手机无效'
    END AS reason,
    CASE WHEN age >= 60 THEN '60+' WHEN age >= 45 THEN '45-59' WHEN age >= 30 THEN '30-44' ELSE '18-29' END AS band
FROM cleaned;

CREATE OR REPLACE TABLE share.customer_rejected AS SELECT customer_id, reason FROM checked WHERE reason IS NOT NULL;

CREATE OR REPLACE TABLE share.customer_masked AS
SELECT customer_id, rpad(full_name[1], length(full_name)::INT, '*') AS name_masked,
    phone[1:3] || '****' || phone[8:11] AS phone_masked,
    if(count(*) OVER (PARTITION BY p.province, band) >= 5, band, '保密') AS age_band,
    coalesce(p.province, '其他') AS province
FROM checked LEFT JOIN dim.province AS p ON p.code = card[1:2] || '0000'
WHERE reason IS NULL;
