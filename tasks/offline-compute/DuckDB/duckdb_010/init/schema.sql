CREATE TABLE ods_pull_request (pr_id INTEGER, author VARCHAR, created_at TIMESTAMP, ready_at TIMESTAMP);
COMMENT ON COLUMN ods_pull_request.ready_at IS 'When it left the draft state, or was created if it never was one; null for a draft';
CREATE TABLE ods_review (pr_id INTEGER, reviewer VARCHAR, submitted_at TIMESTAMP);
CREATE TABLE dim_login (login VARCHAR, account_kind VARCHAR);
CREATE TABLE dim_team_member (login VARCHAR, team VARCHAR, joined_at TIMESTAMP, left_at TIMESTAMP);
COMMENT ON COLUMN dim_team_member.left_at IS 'Exclusive; null for the present team';
CREATE TABLE dim_repository (repository VARCHAR, is_archived BOOLEAN);
CREATE TABLE team_review_wait (team VARCHAR, pull_requests INTEGER, unreviewed INTEGER, median_wait_hours DOUBLE);
