WITH record AS (
  SELECT *, row_number() OVER () AS id, rtrim(lower(from_domain), '.') AS sender FROM ods.dmarc_record
  WHERE (provider, report_id, received_at) IN (
    SELECT (provider, report_id, max(received_at)) FROM ods.dmarc_record GROUP BY provider, report_id)
), ours AS MATERIALIZED (
  SELECT * FROM record JOIN dim.mail_domain d ON ends_with('.' || sender, '.' || d.domain)
), checks AS (
  SELECT id, 'spf' AS kind, aspf AS mode, sender, domain, spf AS c FROM ours
  UNION ALL SELECT id, 'dkim', adkim, sender, domain, unnest(dkim) FROM ours
), good AS (
  SELECT id, bool_and(kind = 'spf') AS spf_only FROM checks
  WHERE lower(c['result']) = 'pass' AND CASE WHEN mode = 's' THEN rtrim(lower(c['domain']), '.') = sender
    ELSE ends_with('.' || rtrim(lower(c['domain']), '.'), '.' || domain) END
  GROUP BY id
)
SELECT domain, source_ip, sum(message_cnt)::BIGINT AS message_cnt,
  sum(if(spf_only IS NULL, 0, message_cnt))::BIGINT AS pass_cnt,
  sum(if(spf_only IS NULL, message_cnt, 0))::BIGINT AS fail_cnt,
  sum(if(spf_only, message_cnt, 0))::BIGINT AS spf_only_cnt
FROM ours LEFT JOIN good USING (id) GROUP BY domain, source_ip
