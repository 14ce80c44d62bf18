CREATE TABLE ods_loan (loan_id INTEGER, reader_id INTEGER, branch VARCHAR, item_type VARCHAR, due_on DATE, returned_on DATE);
COMMENT ON COLUMN ods_loan.returned_on IS '未归还为空；本表导出的时间可能晚于统计日';
CREATE TABLE ods_renewal (renewal_id INTEGER, loan_id INTEGER, new_due_on DATE, result VARCHAR);
COMMENT ON COLUMN ods_renewal.renewal_id IS '按申请先后递增';
CREATE TABLE dim_closed_day (branch VARCHAR, closed_on DATE, reason VARCHAR);
COMMENT ON COLUMN dim_closed_day.branch IS '分馆名称，或“全馆”';
CREATE TABLE dim_fine_rule (item_type VARCHAR, fen_per_day INTEGER, cap_fen INTEGER);
CREATE TABLE dim_reader (reader_id INTEGER, card_level VARCHAR);
CREATE TABLE reader_fine (reader_id INTEGER, overdue_loans INTEGER, fine_yuan DECIMAL(10, 2));
