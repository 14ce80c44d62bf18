INSERT INTO sec.flow_verdict
WITH version AS (
  SELECT policy, version
  FROM fw.version CROSS JOIN UNNEST(ARRAY['live', 'draft']) AS p (policy)
  WHERE status IN ('published', policy)
), groups AS (
  SELECT policy, map_agg('@' || name, members) AS members
  FROM (
    SELECT policy, name, max_by(coalesce(members, ARRAY[]), version) AS members
    FROM fw.object_group JOIN version USING (version) GROUP BY 1, 2
  ) GROUP BY 1
), rule AS (
  SELECT policy, rule_id, action, CAST(split(outline, '.') AS array(integer)) AS place,
    flatten(transform(ARRAY[sources, destinations, services], entries -> ARRAY[
      IF(all_match(entries, e -> e LIKE '!%'), ARRAY['any'], filter(entries, e -> e NOT LIKE '!%')),
      transform(filter(entries, e -> e LIKE '!%'), e -> substr(e, 2))])) AS lists
  FROM (
    SELECT *, rank() OVER (PARTITION BY policy, rule_id ORDER BY version DESC) AS age
    FROM fw.rule JOIN version USING (version)
  ) WHERE age = 1 AND state = 'enabled' AND action <> 'log'
), entry AS (  -- lists 1, 3 and 5 include, and 2, 4 and 6 exclude; no group lies deeper than there are groups
  SELECT r.policy, rule_id, action, place, list, e
  FROM rule r
  JOIN groups g ON g.policy = r.policy
  CROSS JOIN UNNEST(lists) WITH ORDINALITY AS l (entries, list)
  CROSS JOIN UNNEST(reduce(map_keys(g.members), entries,
    (found, step) -> array_distinct(flatten(transform(found, n -> coalesce(element_at(g.members, n), ARRAY[n])))),
    found -> found)) AS x (e)
  WHERE e NOT LIKE '@%'
), opened AS (
  SELECT DISTINCT flow_id, replace(src_ip, '::ffff:') AS src, replace(dst_ip, '::ffff:') AS dst, dst_port,
    CASE protocol WHEN '1' THEN 'icmp' WHEN '6' THEN 'tcp' WHEN '17' THEN 'udp' ELSE lower(protocol) END AS protocol
  FROM ods.flow WHERE direction = 'original'
), flow AS (
  SELECT flow_id, f.protocol, CAST(src AS ipaddress) AS src, CAST(coalesce(n.private_ip, dst) AS ipaddress) AS dst,
    coalesce(n.private_port, dst_port) AS port,
    row_number() OVER (PARTITION BY flow_id ORDER BY n.public_port NULLS LAST) AS choice
  FROM opened f
  LEFT JOIN fw.dnat n ON n.public_ip = f.dst AND n.protocol = f.protocol AND (n.public_port IS NULL OR n.public_port = dst_port)
), matched AS (
  SELECT flow_id, policy, rule_id, action, place
  FROM flow CROSS JOIN entry
  WHERE choice = 1
  GROUP BY 1, 2, 3, 4, 5
  HAVING bitwise_or_agg(IF(CASE
    WHEN e = 'any' THEN true
    WHEN list > 4 THEN e = protocol OR (split_part(e, '/', 1) = protocol AND port
      BETWEEN try_cast(regexp_extract(e, '\d+') AS integer) AND try_cast(regexp_extract(e, '\d+$') AS integer))
    WHEN e LIKE '%/%' THEN contains(e, IF(list < 3, src, dst))
    ELSE IF(list < 3, src, dst)
      BETWEEN try_cast(split_part(e, '-', 1) AS ipaddress) AND try_cast(element_at(split(e, '-'), -1) AS ipaddress)
  END, bitwise_left_shift(BIGINT '1', CAST(list AS integer)), 0)) = 2 + 8 + 32
), verdict AS (
  SELECT f.flow_id,
    min_by(rule_id, place) FILTER (WHERE policy = 'live') AS live_rule_id,
    min_by(rule_id, place) FILTER (WHERE policy = 'draft') AS draft_rule_id,
    coalesce(min_by(action, place) FILTER (WHERE policy = 'live'), 'deny') = 'allow' AS was_allowed,
    coalesce(min_by(action, place) FILTER (WHERE policy = 'draft'), 'deny') = 'allow' AS is_allowed
  FROM opened f LEFT JOIN matched m ON m.flow_id = f.flow_id
  GROUP BY 1
)
SELECT flow_id, live_rule_id, draft_rule_id,
  CASE WHEN was_allowed = is_allowed THEN 'unchanged' WHEN is_allowed THEN 'newly_allowed' ELSE 'newly_blocked' END
FROM verdict;

INSERT INTO sec.draft_rule_usage
SELECT r.rule_id, count(v.flow_id), count_if(v.effect <> 'unchanged')
FROM (
  SELECT rule_id FROM fw.rule JOIN fw.version USING (version)
  WHERE status IN ('published', 'draft')
  GROUP BY 1 HAVING max_by(state = 'enabled' AND action <> 'log', version)
) r
LEFT JOIN sec.flow_verdict v ON v.draft_rule_id = r.rule_id
GROUP BY 1;
