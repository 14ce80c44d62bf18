WITH submitted AS (
  SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY updated_at DESC) AS nth
  FROM ods.survey_response
  WHERE status = 'submitted'
), answer AS (
  SELECT user_id, question, answer
  FROM submitted
  LATERAL VIEW stack(5, 'q1', q1, 'q2', q2, 'q3', q3, 'q4', q4, 'q5', q5) a AS question, answer
  WHERE nth = 1
), scored AS (
  SELECT nvl(u.plan, 'unknown') AS plan, a.question, q.scale_max,
         if(a.answer BETWEEN 1 AND q.scale_max, if(q.is_negative, q.scale_max + 1 - a.answer, a.answer), NULL) AS score
  FROM answer a
  JOIN dim.survey_question q ON q.question = a.question
  LEFT JOIN dim.app_user u ON u.user_id = a.user_id
  WHERE NOT nvl(u.is_staff, false)
)
INSERT OVERWRITE TABLE ads.survey_question_score
SELECT plan, question, count(score), round(avg(score), 2),
       round(sum(if(score >= scale_max - 1, 1, 0)) / nullif(count(score), 0), 4)
FROM scored
GROUP BY plan, question;
