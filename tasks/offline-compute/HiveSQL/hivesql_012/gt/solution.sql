WITH machine AS (
  SELECT content_id, scene,
         from_json(get_json_object(response, '$.data.hits'), 'array<struct<label:string,score:double>>') AS hits,
         row_number() OVER (PARTITION BY content_id ORDER BY review_time DESC) AS nth
  FROM ods.machine_review
  WHERE model_version = '${model_version}' AND get_json_object(response, '$.code') = '0'
), human AS (
  SELECT content_id, split(nvl(labels, ''), ',') AS labels,
         row_number() OVER (PARTITION BY content_id
                            ORDER BY array_position(array('申诉', '复审', '初审'), stage), review_time DESC) AS nth
  FROM ods.human_review
  WHERE verdict <> '跳过'
), judged AS (
  SELECT l.label_name, m.content_id,
         max(exists(m.hits, x -> x.label = l.label_code
                                 AND x.score >= nvl(l.thresholds[m.scene], l.thresholds['default']))) AS by_machine,
         max(array_contains(h.labels, l.label_code)) AS by_human
  FROM machine m
  JOIN human h ON h.content_id = m.content_id AND h.nth = 1
  CROSS JOIN dim.violation_label l
  WHERE m.nth = 1
  GROUP BY l.label_name, m.content_id
)
INSERT OVERWRITE TABLE ads.moderation_label_quality
SELECT label_name,
       count_if(by_machine AND by_human),
       count_if(by_machine AND NOT by_human),
       count_if(by_human AND NOT by_machine),
       round(count_if(by_machine AND by_human) / nullif(count_if(by_machine), 0), 4),
       round(count_if(by_machine AND by_human) / nullif(count_if(by_human), 0), 4)
FROM judged
GROUP BY label_name;
