INSERT INTO sec.flow_verdict
WITH version AS (
  SELECT policy, version, ROW(status = 'draft', version) AS turn
  FROM fw.version CROSS JOIN UNNEST(ARRAY['live', 'draft']) AS p (policy)
  WHERE status IN ('published', policy)
), groups AS (
  SELECT policy, map_agg('@' || name, members) AS members
  FROM (
    SELECT policy, name, max_by(members, turn) AS members
    FROM fw.object_group JOIN version USING (version) GROUP BY 1, 2
  ) WHERE members IS NOT NULL GROUP BY 1
), rule AS (
  SELECT policy, rule_id, action, CAST(split(outline, '.') AS array(integer)) AS place, sources, destinations, services
  FROM (
    SELECT *, rank() OVER (PARTITION BY policy, rule_id ORDER BY turn DESC) AS age
    FROM fw.rule JOIN version USING (version)
  ) WHERE age = 1 AND state = 'enabled' AND action <> 'log'
), literal AS (
  SELECT array_agg(DISTINCT ltrim(e, '!')) AS entries
  FROM (SELECT sources || destinations || services AS list FROM fw.rule UNION ALL SELECT members FROM fw.object_group)
  CROSS JOIN UNNEST(list) AS l (e)
  WHERE e NOT LIKE '%@%'
), opened AS (
  SELECT DISTINCT flow_id, replace(src_ip, '::ffff:') AS src, replace(dst_ip, '::ffff:') AS dst,
    IF(sensor = 'host', dst_port % 256 * 256 + dst_port / 256, dst_port) AS dst_port,  -- it swaps a port's two bytes
    CASE protocol WHEN '1' THEN 'icmp' WHEN '6' THEN 'tcp' WHEN '17' THEN 'udp' ELSE lower(protocol) END AS protocol
  FROM ods.flow WHERE direction = 'original'
), flow AS (
  SELECT flow_id, src, coalesce(n.private_ip, dst) AS dst,
    concat_ws('/', f.protocol, CAST(coalesce(n.private_port, dst_port) AS varchar)) AS service,
    row_number() OVER (PARTITION BY flow_id ORDER BY n.public_port NULLS LAST) AS choice
  FROM opened f
  LEFT JOIN fw.dnat n ON n.public_ip = f.dst AND n.protocol = f.protocol AND (n.public_port IS NULL OR n.public_port = dst_port)
), covered AS (  -- the literal entries that cover each address and service
  SELECT v, filter(entries, e -> CASE
    WHEN e = 'any' THEN true
    WHEN v NOT LIKE '%.%' THEN e = split_part(v, '/', 1) OR (split_part(e, '/', 1) = split_part(v, '/', 1)
      AND CAST(split_part(v, '/', 2) AS integer)
        BETWEEN try_cast(regexp_extract(e, '\d+') AS integer) AND try_cast(regexp_extract(e, '\d+$') AS integer))
    WHEN e LIKE '%.%/%' THEN contains(e, try_cast(v AS ipaddress))
    ELSE try_cast(v AS ipaddress)
      BETWEEN try_cast(split_part(e, '-', 1) AS ipaddress) AND try_cast(element_at(split(e, '-'), -1) AS ipaddress)
  END) AS literals
  FROM (SELECT DISTINCT v FROM flow CROSS JOIN UNNEST(ARRAY[src, dst, service]) AS u (v)) CROSS JOIN literal
), grouped AS (  -- each round settles one more level of groups; none that is part of a cycle rests on an exclusion
  SELECT policy, v, reduce(map_keys(g.members), literals,
    (found, step) -> literals || map_keys(map_filter(g.members, (name, list) ->
      (arrays_overlap(list, found) OR all_match(list, m -> m LIKE '!%'))
      AND none_match(list, m -> m LIKE '!%' AND contains(found, substr(m, 2))))),
    found -> found) AS found
  FROM covered CROSS JOIN groups g
), matched AS (
  SELECT flow_id, r.policy, rule_id, action, place
  FROM flow
  CROSS JOIN UNNEST(ARRAY[src, dst, service]) WITH ORDINALITY AS u (v, side)
  JOIN grouped g ON g.v = u.v
  JOIN (
    SELECT * FROM rule CROSS JOIN UNNEST(ARRAY[sources, destinations, services]) WITH ORDINALITY AS l (list, side)
  ) r ON r.policy = g.policy AND r.side = u.side
  WHERE choice = 1 AND (arrays_overlap(list, found) OR all_match(list, e -> e LIKE '!%'))
    AND none_match(list, e -> e LIKE '!%' AND contains(found, substr(e, 2)))
  GROUP BY 1, 2, 3, 4, 5
  HAVING count(*) = 3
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
  GROUP BY 1 HAVING max_by(state = 'enabled' AND action <> 'log', ROW(status = 'draft', version))
) r
LEFT JOIN sec.flow_verdict v ON v.draft_rule_id = r.rule_id
GROUP BY 1;
