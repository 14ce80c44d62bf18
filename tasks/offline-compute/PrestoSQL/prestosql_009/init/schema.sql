CREATE TABLE fw.version (version integer, status varchar);
CREATE TABLE fw.rule (
  version integer,
  rule_id integer,
  outline varchar COMMENT 'place in the policy',
  sources array(varchar),
  destinations array(varchar),
  services array(varchar) COMMENT 'ports are destination ports; a protocol alone means all of its traffic',
  action varchar,
  state varchar
);
CREATE TABLE fw.object_group (version integer, name varchar, members array(varchar) COMMENT 'null if the version deleted the group');
CREATE TABLE fw.dnat (
  public_ip varchar,
  protocol varchar,
  public_port integer COMMENT 'null: all ports',
  private_ip varchar,
  private_port integer COMMENT 'null: unchanged'
);
CREATE TABLE ods.flow (
  flow_id bigint,
  sensor varchar,
  src_ip varchar,
  dst_ip varchar,
  protocol varchar COMMENT 'name or IANA number, depending on the sensor',
  dst_port integer,
  direction varchar
);
CREATE TABLE dim.subnet_owner (cidr varchar, team varchar);
CREATE TABLE sec.flow_verdict (flow_id bigint, live_rule_id integer, draft_rule_id integer, effect varchar);
CREATE TABLE sec.draft_rule_usage (rule_id integer, flow_cnt bigint, changed_cnt bigint);
