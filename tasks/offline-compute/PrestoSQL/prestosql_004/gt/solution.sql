DELETE FROM ads.dmarc_by_sender;

INSERT INTO ads.dmarc_by_sender
WITH record AS (
  SELECT source_ip, message_cnt, rtrim(lower(from_domain), '.') AS sender,
    IF(lower(spf.result) = 'pass', rtrim(lower(spf.domain), '.')) AS spf_domain,
    transform(filter(dkim, s -> lower(s.result) = 'pass'), s -> rtrim(lower(s.domain), '.')) AS dkim_domains,
    rank() OVER (PARTITION BY provider, report_id ORDER BY received_at DESC) AS delivery
  FROM ods.dmarc_record
), judged AS (
  SELECT d.domain, source_ip, message_cnt,
    coalesce(IF(d.aspf = 's', spf_domain = sender, '.' || spf_domain LIKE '%.' || d.domain), false) AS spf_ok,
    coalesce(any_match(dkim_domains, n -> IF(d.adkim = 's', n = sender, '.' || n LIKE '%.' || d.domain)), false) AS dkim_ok
  FROM record
  JOIN dim.mail_domain d ON '.' || sender LIKE '%.' || d.domain
  WHERE delivery = 1
)
SELECT domain, source_ip, sum(message_cnt), sum(IF(spf_ok OR dkim_ok, message_cnt, 0)),
  sum(IF(spf_ok OR dkim_ok, 0, message_cnt)), sum(IF(spf_ok AND NOT dkim_ok, message_cnt, 0))
FROM judged
GROUP BY 1, 2;
