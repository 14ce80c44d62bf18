CREATE TABLE ods.dmarc_record (
  provider varchar,
  report_id varchar,
  received_at timestamp COMMENT 'the same for all records of one delivery of a report',
  source_ip varchar,
  from_domain varchar,
  message_cnt bigint,
  spf row(domain varchar, result varchar),
  dkim array(row(domain varchar, result varchar)) COMMENT 'one element a signature'
);
CREATE TABLE dim.mail_domain (
  domain varchar, aspf varchar COMMENT 'SPF alignment: s or r', adkim varchar COMMENT 'DKIM alignment: s or r'
);
CREATE TABLE dim.mail_vendor (vendor varchar, signing_domain varchar);
CREATE TABLE ads.dmarc_by_sender (
  domain varchar, source_ip varchar, message_cnt bigint, pass_cnt bigint, fail_cnt bigint, spf_only_cnt bigint
);
