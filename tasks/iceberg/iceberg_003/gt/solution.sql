-- A view stores no addresses, so it leaves nothing more to erase.
CREATE OR REPLACE VIEW privacy.covered AS
WITH due AS (
  SELECT lower(trim(max_by(email, logged_on))) AS email
  FROM privacy.request_log
  WHERE logged_on <= DATE '${run_date}'
  GROUP BY request_id
  HAVING max_by(state, logged_on) = 'verified' AND max(logged_on) <= DATE '${run_date}' - INTERVAL '14' DAY
), account AS (
  SELECT a.account_id, lower(trim(a.email)) AS email,
    coalesce(c.merged_into, b.merged_into, a.merged_into, a.account_id) AS person
  FROM shop.accounts a
  LEFT JOIN shop.accounts b ON b.account_id = a.merged_into
  LEFT JOIN shop.accounts c ON c.account_id = b.merged_into
), held AS (
  SELECT DISTINCT account_id FROM legal.holds
  WHERE placed_on <= DATE '${run_date}' AND (released_on IS NULL OR released_on > DATE '${run_date}')
), judged AS (  -- A request without an account is a person by itself.
  SELECT a.account_id, coalesce(a.email, d.email) AS email,
    bool_or(d.email IS NOT NULL) OVER w AS is_due, bool_or(h.account_id IS NOT NULL) OVER w AS is_held
  FROM account a
  FULL JOIN due d ON d.email = a.email
  LEFT JOIN held h ON h.account_id = a.account_id
  WINDOW w AS (PARTITION BY coalesce(CAST(a.person AS varchar), d.email))
)
SELECT DISTINCT account_id, email FROM judged WHERE is_due AND NOT is_held;

-- Orders go first, because the accounts tell whose they are.
MERGE INTO shop.orders o
USING privacy.covered c
ON o.account_id = c.account_id OR (o.account_id IS NULL AND lower(trim(o.contact_email)) = c.email)
WHEN MATCHED THEN UPDATE SET account_id = NULL, contact_email = NULL, ship_name = NULL, ship_street = NULL;

DELETE FROM shop.accounts WHERE account_id IN (SELECT account_id FROM privacy.covered);
DROP VIEW privacy.covered;

-- So far the old rows are only marked as deleted. Rewrite their files, and then drop the snapshots that keep the old ones.
SET SESSION iceberg.expire_snapshots_min_retention = '0s';
SET SESSION iceberg.remove_orphan_files_min_retention = '0s';
ALTER TABLE shop.accounts EXECUTE optimize;
ALTER TABLE shop.orders EXECUTE optimize;
ALTER TABLE shop.accounts EXECUTE expire_snapshots(retention_threshold => '0s');
ALTER TABLE shop.orders EXECUTE expire_snapshots(retention_threshold => '0s');
ALTER TABLE shop.accounts EXECUTE remove_orphan_files(retention_threshold => '0s');
ALTER TABLE shop.orders EXECUTE remove_orphan_files(retention_threshold => '0s');
