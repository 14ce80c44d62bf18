WITH machine AS (
  SELECT content_id, scene, get_json_object(response, '$.data.hits') AS hits,
         row_number() OVER (PARTITION BY content_id ORDER BY review_time DESC) AS nth
  FROM ods.machine_review
  WHERE model_version = '${model_version}' AND get_json_object(response, '$.code') = '0'
), scored AS (
  -- The array loses its brackets and is cut after each object. An empty one leaves a row without a label.
  SELECT content_id, scene, label, cast(score AS DOUBLE) AS score
  FROM machine
  LATERAL VIEW OUTER explode(split(substr(hits, 2, length(hits) - 2), '(?<=[}]),')) e AS hit
  LATERAL VIEW OUTER json_tuple(hit, 'label', 'score') j AS label, score
  WHERE nth = 1
), human AS (
  SELECT content_id, nvl(labels, '') AS labels,
         row_number() OVER (PARTITION BY content_id
                            ORDER BY find_in_set(stage, '申诉,复审,初审'), review_time DESC) AS nth
  FROM ods.human_review
  WHERE verdict <> '跳过'
), judged AS (
  SELECT l.label_name, m.content_id,
         max(if(m.label = l.label_code AND m.score >= nvl(l.thresholds[m.scene], l.thresholds['default']), 1, 0))
           AS by_machine,
         max(if(find_in_set(l.label_code, h.labels) > 0, 1, 0)) AS by_human
  FROM scored m
  JOIN human h ON h.content_id = m.content_id AND h.nth = 1
  CROSS JOIN dim.violation_label l
  GROUP BY l.label_name, m.content_id
)
INSERT OVERWRITE TABLE ads.moderation_label_quality
SELECT label_name,
       sum(by_machine * by_human),
       sum(by_machine * (1 - by_human)),
       sum(by_human * (1 - by_machine)),
       round(sum(by_machine * by_human) / nullif(sum(by_machine), 0), 4),
       round(sum(by_machine * by_human) / nullif(sum(by_human), 0), 4)
FROM judged
GROUP BY label_name;
