CREATE TABLE dim_account (account_id INTEGER, account_type VARCHAR);
COMMENT ON COLUMN dim_account.account_type IS 'staff, partner, or null for an ordinary customer';
CREATE TABLE dim_plan (plan_id VARCHAR, seat_price_cents INTEGER, billing_months INTEGER, is_trial BOOLEAN);
COMMENT ON COLUMN dim_plan.seat_price_cents IS 'List price of one seat for one billing period';
CREATE TABLE ods_subscription (subscription_id INTEGER, account_id INTEGER, plan_id VARCHAR, seats INTEGER, starts_on DATE, ends_on DATE);
COMMENT ON COLUMN ods_subscription.ends_on IS 'The first day on which it is no longer in force; null while it runs';
CREATE TABLE ods_invoice (invoice_id INTEGER, account_id INTEGER, amount_cents INTEGER);
CREATE TABLE mrr_bridge (month_start DATE, movement VARCHAR, accounts INTEGER, mrr_change DECIMAL(12, 2));
