CREATE TEMPORARY VIEW actions AS
SELECT account_id, event_type, device_id, event_time FROM account_events WHERE event_type <> 'token_refresh';

CREATE TEMPORARY VIEW takeovers AS
SELECT *
FROM actions MATCH_RECOGNIZE (
  PARTITION BY account_id
  ORDER BY event_time
  MEASURES CAST(L.event_time AS TIMESTAMP(3)) AS login_time,
           CAST(FIRST(F.event_time) AS TIMESTAMP(3)) AS first_failure,
           COUNT(F.event_type) AS failures,
           L.device_id AS login_device,
           C.event_type AS change_type
  AFTER MATCH SKIP PAST LAST ROW
  PATTERN (F{3,} L V* C)
  DEFINE F AS F.event_type = 'login_failed',
         L AS L.event_type = 'login_ok' AND L.device_id = LAST(F.device_id)
              AND L.event_time <= LAST(F.event_time) + INTERVAL '2' MINUTE,
         V AS V.event_type = 'page_view',
         C AS C.event_type IN ('email_changed', 'password_changed', 'payout_changed')
              AND C.event_time <= L.event_time + INTERVAL '10' MINUTE
);

INSERT INTO takeover_alerts
SELECT t.*, COALESCE(a.account_tier, 'new')
FROM takeovers t
LEFT JOIN (
  SELECT account_id, account_tier
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY account_id ORDER BY snapshot_date DESC) AS rn FROM accounts)
  WHERE rn = 1
) a ON a.account_id = t.account_id;
