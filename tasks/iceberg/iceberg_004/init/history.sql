ALTER TABLE dws.member_points CREATE TAG "before_${batch}";
DELETE FROM dws.member_points;
INSERT INTO dws.member_points SELECT member_id, mobile, tier, balance FROM dws.later_states WHERE step = 1;
ALTER TABLE dws.member_points CREATE TAG "after_${batch}";
DELETE FROM dws.member_points;
INSERT INTO dws.member_points SELECT member_id, mobile, tier, balance FROM dws.later_states WHERE step = 2;
DROP TABLE dws.later_states;
