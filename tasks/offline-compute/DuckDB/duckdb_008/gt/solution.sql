DELETE FROM campaign_audience;

INSERT INTO campaign_audience
WITH contact AS (
    SELECT lower(trim(email)) AS address, arg_max(contact_id, created_at) AS contact_id
    FROM crm_contact WHERE deleted_at IS NULL GROUP BY address
),
consent AS (
    SELECT lower(trim(email)) AS address, first(decision ORDER BY decided_at DESC, decision DESC) AS decision
    FROM crm_consent
    WHERE topic IN ('newsletter', 'all') AND decided_at < DATE '${send_date}'
    GROUP BY address
),
history AS (
    SELECT
        lower(trim(email)) AS address,
        count(*) FILTER (event = 'bounce' AND smtp_code >= 500) AS hard_bounces,
        count(DISTINCT message_id) FILTER (event = 'delivered' AND occurred_at >= DATE '${send_date}' - 7) AS recent
    FROM esp_event WHERE occurred_at < DATE '${send_date}' GROUP BY address
)
SELECT address, contact_id, coalesce(recent, 0)
FROM contact JOIN consent USING (address) LEFT JOIN history USING (address)
WHERE decision = 'opt_in' AND coalesce(hard_bounces, 0) = 0 AND coalesce(recent, 0) < 3;
