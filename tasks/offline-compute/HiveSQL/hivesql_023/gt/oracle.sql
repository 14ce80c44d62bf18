WITH scored AS (
  SELECT coalesce(u.plan, 'unknown') AS plan, question, scale_max, [q1, q2, q3, q4, q5][question[2]::INT] AS answer,
         CASE WHEN answer NOT BETWEEN 1 AND scale_max THEN NULL WHEN is_negative THEN scale_max - answer + 1 ELSE answer END AS score
  FROM (SELECT DISTINCT ON (user_id) * FROM ods.survey_response WHERE status = 'submitted' ORDER BY updated_at DESC)
  LEFT JOIN dim.app_user u USING (user_id), dim.survey_question
  WHERE is_staff IS NOT TRUE
)
SELECT plan, question, count(score) AS answer_cnt, round(avg(score), 2) AS avg_score,
       round(avg((scale_max - score < 2)::INT), 4) AS favourable_rate
FROM scored GROUP BY 1, 2
