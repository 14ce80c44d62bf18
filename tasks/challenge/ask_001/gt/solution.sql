CREATE OR REPLACE TABLE commissions AS
WITH cash AS (
    SELECT invoice_id, paid_on AS day, amount_cents FROM payments
    UNION ALL
    -- A cancellation restates the month of the invoice's last payment.
    SELECT invoice_id, max(paid_on), -r.amount_cents
    FROM refunds r JOIN payments USING (invoice_id)
    WHERE reason = 'cancellation'
    GROUP BY invoice_id, refund_id, refunded_on, r.amount_cents
), deals AS (
    SELECT i.*, o.rep_id AS owner,
           (subscription_cents * (12 + (term_months - 12) * 0.5) / term_months)
               * if(kind = 'renewal', 0.5, 1) / (subscription_cents + setup_cents) AS counted_share
    FROM invoices i ASOF JOIN account_owners o ON i.account_id = o.account_id AND i.issued_on >= o.valid_from
), earned AS (
    SELECT owner, co_rep_id, day, amount_cents * counted_share * coalesce(usd_rate, 1) AS usd
    FROM (FROM cash JOIN deals USING (invoice_id)) c
    ASOF LEFT JOIN fx_rates f ON c.currency = f.currency AND last_day(c.day) >= f.valid_from
), credited AS (
    SELECT owner AS rep_id, day, usd FROM earned
    UNION ALL
    SELECT co_rep_id, day, usd / 2 FROM earned
), months AS (
    SELECT rep_id, last_day(day) AS month_end, sum(usd) AS usd,
           if(last_day(hired_on) = month_end, day(hired_on), 1) AS first_worked,
           if(last_day(left_on) = month_end, day(left_on), day(month_end)) AS last_worked,
           quarterly_quota_cents / 3 * (last_worked - first_worked + 1) / day(month_end) AS quota
    FROM credited JOIN reps USING (rep_id)
    GROUP BY rep_id, month_end, hired_on, left_on, quarterly_quota_cents
), rated AS (
    SELECT *, if(usd > quota, usd * 0.15, usd * 0.10) AS due, sum(due) OVER w AS running FROM months
    WINDOW w AS (PARTITION BY rep_id ORDER BY month_end)
), paid AS (
    -- A negative month is carried forward, so what has been paid so far is the running total's highest point.
    SELECT *, greatest(0, max(running) OVER (PARTITION BY rep_id ORDER BY month_end)) AS paid_so_far FROM rated
)
SELECT rep_id, strftime(month_end, '%Y-%m') AS month,
       round(paid_so_far - lag(paid_so_far, 1, 0) OVER (PARTITION BY rep_id ORDER BY month_end))::BIGINT AS commission_cents
FROM paid
QUALIFY commission_cents > 0;
