CREATE TABLE crm_account (
    account_id INT PRIMARY KEY,
    billing_parent_id INT COMMENT 'Parents have no parent'
);

CREATE TABLE bill_plan (
    plan VARCHAR(16) PRIMARY KEY,
    seat_price_cents INT,
    months_covered INT
);

CREATE TABLE bill_subscription (
    subscription_id INT PRIMARY KEY,
    account_id INT,
    plan VARCHAR(16),
    seats INT,
    kind VARCHAR(8),
    starts_on DATE,
    ends_on DATE COMMENT 'First day without service'
);

CREATE TABLE bill_coupon (
    code VARCHAR(10),
    pct INT
) COMMENT 'Not launched';

CREATE TABLE fin_month (
    month_start DATE PRIMARY KEY
);

CREATE TABLE mrr_bridge (
    month_start DATE PRIMARY KEY,
    opening_mrr BIGINT,
    new_mrr BIGINT,
    reactivated_mrr BIGINT,
    expansion_mrr BIGINT,
    contraction_mrr BIGINT,
    churned_mrr BIGINT,
    closing_mrr BIGINT
);
