CREATE TABLE ods.store (store_id INTEGER, store_name VARCHAR, city VARCHAR, store_type VARCHAR);
COMMENT ON COLUMN ods.store.store_type IS '早期的直营店没有填';

CREATE TABLE ods.category (category_id INTEGER, parent_id INTEGER, category_name VARCHAR);

CREATE TABLE ods.supplier (supplier_id INTEGER, supplier_name VARCHAR, status VARCHAR, rebate_pct DECIMAL(4, 1));
COMMENT ON COLUMN ods.supplier.rebate_pct IS '返点，百分数';

CREATE TABLE ods.sku (sku_id INTEGER, sku_name VARCHAR, category_id INTEGER, supplier_id INTEGER);

CREATE TABLE ods.sku_cost (sku_id INTEGER, effective_date DATE, cost_fen INTEGER, entered_time TIMESTAMP);
COMMENT ON COLUMN ods.sku_cost.cost_fen IS '每件的成本，自生效日起适用';
COMMENT ON COLUMN ods.sku_cost.entered_time IS '同一生效日录了多次的，以最后录入的为准';

CREATE TABLE ods.member (member_id INTEGER, nickname VARCHAR, merged_to INTEGER);
COMMENT ON COLUMN ods.member.merged_to IS '账号合并后并入的会员';

CREATE TABLE ods.order_log (
    order_id INTEGER, version VARCHAR, store_id INTEGER, member_id INTEGER, status VARCHAR, pay_time TIMESTAMP,
    coupon_fen INTEGER, freight_fen INTEGER
);
COMMENT ON COLUMN ods.order_log.version IS '订单每变更一次加 1';
COMMENT ON COLUMN ods.order_log.member_id IS '散客为 0';
COMMENT ON COLUMN ods.order_log.coupon_fen IS '整单优惠，没有时可能为空';

CREATE TABLE ods.order_item (item_id INTEGER, order_id INTEGER, sku_id INTEGER, qty INTEGER, amount_fen INTEGER);
COMMENT ON COLUMN ods.order_item.amount_fen IS '整行金额，未扣整单优惠；赠品为 0';

CREATE TABLE ods.refund (
    refund_id INTEGER, item_id INTEGER, refund_type VARCHAR, qty INTEGER, amount_fen INTEGER, status VARCHAR,
    finish_time TIMESTAMP
);

CREATE TABLE ods.delivery (order_id INTEGER, rider_id INTEGER, promised_time TIMESTAMP, arrived_time TIMESTAMP);

CREATE TABLE ods.receipt (
    receipt_id INTEGER, supplier_id INTEGER, store_id INTEGER, sku_id INTEGER, doc_type VARCHAR, qty INTEGER,
    reject_qty INTEGER, price_fen INTEGER, receipt_date DATE, audit_status VARCHAR
);
COMMENT ON COLUMN ods.receipt.reject_qty IS 'qty 中验收不合格的件数';

CREATE TABLE ods.stock_move (
    move_id INTEGER, store_id INTEGER, sku_id INTEGER, move_type VARCHAR, qty INTEGER, biz_date DATE, sync_date DATE
);
COMMENT ON COLUMN ods.stock_move.sync_date IS '同步到数仓的日期';

CREATE TABLE ods.shelf_price (
    store_id INTEGER, sku_id INTEGER, price_fen INTEGER, member_price_fen INTEGER, shelf_no VARCHAR, export_date DATE
);
COMMENT ON COLUMN ods.shelf_price.member_price_fen IS '没有会员价时为空';
