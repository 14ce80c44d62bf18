CREATE TABLE dim_poll (poll_id INTEGER, closes_at TIMESTAMP);
CREATE TABLE dim_option (option_id INTEGER, poll_id INTEGER, is_withdrawn BOOLEAN);
CREATE TABLE dim_account (account_id INTEGER, merged_into INTEGER);
CREATE TABLE ods_ballot (ballot_id INTEGER, poll_id INTEGER, account_id INTEGER, client VARCHAR, cast_at TIMESTAMP);
CREATE TABLE ods_ballot_mark (ballot_id INTEGER, option_id INTEGER, position INTEGER);
CREATE TABLE ods_receipt (ballot_id INTEGER, first_choice INTEGER);
COMMENT ON TABLE ods_receipt IS 'What the voter saw and confirmed on screen; kept for those who asked for a copy by mail';
CREATE TABLE ods_comment (poll_id INTEGER, account_id INTEGER);
CREATE TABLE runoff_round (poll_id INTEGER, round_no INTEGER, option_id INTEGER, votes INTEGER, outcome VARCHAR);
