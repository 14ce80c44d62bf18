CREATE TABLE dim.rotation (
  rotation_id integer, name varchar, time_zone varchar, hourly_cents map(varchar, bigint) COMMENT 'by kind of time'
);
CREATE TABLE ods.oncall_shift (
  rotation_id integer, starts_local timestamp COMMENT 'on the clock of the rotation', person varchar
);
CREATE TABLE ods.oncall_override (
  override_id bigint,
  revision integer,
  rotation_id integer COMMENT 'an override stays in its rotation',
  person varchar,
  starts varchar COMMENT 'as the client sent it; a time without an offset is on the clock of the rotation',
  ends varchar COMMENT 'likewise',
  state varchar,
  saved_at timestamp COMMENT 'UTC; when this revision was saved. Revision 1 creates the override'
);
CREATE TABLE dim.engineer (engineer_id integer, known_as array(varchar) COMMENT 'handles and addresses; case does not matter');
CREATE TABLE dim.office_assignment (
  engineer_id integer, office varchar, from_utc timestamp COMMENT 'holds until the engineer has a later one'
);
CREATE TABLE dim.office (
  office varchar,
  time_zone varchar,
  weekend array(integer) COMMENT 'ISO days of the week',
  working_hours varchar COMMENT 'local'
);
CREATE TABLE dim.office_calendar (
  offices array(varchar), first_day date, last_day date COMMENT 'inclusive; null for a single day', kind varchar
);
CREATE TABLE ods.page (page_id bigint, rotation_id integer, paged_at timestamp);
CREATE TABLE ads.oncall_pay (engineer_id integer, night_minutes bigint, rest_minutes bigint, pay_cents bigint);
