CREATE TABLE ods.survey_response (
  response_id BIGINT,
  user_id BIGINT,
  status STRING,
  updated_at STRING,
  q1 INT,
  q2 INT,
  q3 INT,
  q4 INT,
  q5 INT
) STORED AS ORC;

CREATE TABLE dim.survey_question (
  question STRING,
  wording STRING,
  scale_max INT,
  is_negative BOOLEAN
) STORED AS ORC;

CREATE TABLE dim.app_user (
  user_id BIGINT,
  plan STRING,
  is_staff BOOLEAN
) STORED AS ORC;

CREATE TABLE ads.survey_question_score (
  plan STRING,
  question STRING,
  answer_cnt BIGINT,
  avg_score DECIMAL(4,2),
  favourable_rate DECIMAL(6,4)
) STORED AS ORC;
