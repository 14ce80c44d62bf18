CREATE TABLE ods_order (order_id INTEGER, placed_at TIMESTAMP);
CREATE TABLE ods_order_line (line_id INTEGER, order_id INTEGER, sku INTEGER, quantity INTEGER, unit_price_cents INTEGER);
CREATE TABLE ods_return (line_id INTEGER, quantity INTEGER);
COMMENT ON TABLE ods_return IS 'One row for each parcel sent back';
CREATE TABLE dim_sku (sku INTEGER, product_id INTEGER, variant VARCHAR);
CREATE TABLE dim_product (product_id INTEGER, discontinued_on DATE);
CREATE TABLE dim_store (store_id INTEGER, city VARCHAR);
CREATE TABLE bought_together (product_id INTEGER, position INTEGER, partner_id INTEGER, baskets INTEGER, lift DOUBLE);
