DELETE FROM ads.dmarc_by_sender;

INSERT INTO ads.dmarc_by_sender
WITH judged AS (
  SELECT d.domain, r.source_ip, r.message_cnt,
    r.spf.result = 'pass'
      AND IF(d.aspf = 'r', r.spf.domain LIKE '%' || d.domain, r.spf.domain = r.from_domain) AS spf_ok,
    any_match(r.dkim, s -> s.result = 'pass')
      AND any_match(r.dkim, s -> IF(d.adkim = 'r', s.domain LIKE '%' || d.domain, s.domain = r.from_domain)) AS dkim_ok
  FROM (SELECT DISTINCT * FROM ods.dmarc_record) r
  JOIN dim.mail_domain d ON lower(r.from_domain) LIKE '%' || d.domain
)
SELECT domain, source_ip, sum(message_cnt), sum(IF(spf_ok OR dkim_ok, message_cnt, 0)),
  sum(IF(NOT (spf_ok OR dkim_ok), message_cnt, 0)), sum(IF(spf_ok AND NOT dkim_ok, message_cnt, 0))
FROM judged
GROUP BY 1, 2;
