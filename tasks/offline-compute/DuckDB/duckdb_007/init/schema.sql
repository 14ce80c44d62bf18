CREATE TABLE ods_stock_move (
    doc_no INTEGER, warehouse VARCHAR, sku VARCHAR, move_type VARCHAR, biz_date DATE,
    quantity INTEGER, unit VARCHAR, piece_cost_fen INTEGER, reverses INTEGER
);
COMMENT ON COLUMN ods_stock_move.piece_cost_fen IS '入库单价，分/个';
COMMENT ON COLUMN ods_stock_move.reverses IS '红冲单指向的单号；一张单据至多被一张红冲单指向';
CREATE TABLE dim_move_type (move_type VARCHAR, direction VARCHAR);
CREATE TABLE dim_pack_size (sku VARCHAR, valid_from DATE, pieces_per_box INTEGER);
COMMENT ON COLUMN dim_pack_size.valid_from IS '自当天起生效，直到下一个箱规生效';
CREATE TABLE dim_supplier (supplier_id INTEGER, supplier_name VARCHAR);
CREATE TABLE stock_aging (warehouse VARCHAR, sku VARCHAR, age_band VARCHAR, pieces BIGINT, value_yuan DECIMAL(14, 2));
CREATE TABLE stock_shortfall (warehouse VARCHAR, sku VARCHAR, missing_pieces BIGINT);
