CREATE TABLE ods.kb_article_revision (
  article_id BIGINT,
  revision INT,
  section STRING,
  status STRING COMMENT 'draft, published or archived',
  tags STRING COMMENT 'As typed by the author'
) STORED AS PARQUET;

CREATE TABLE dws.kb_article_views (
  article_id BIGINT,
  platform STRING,
  views BIGINT COMMENT 'All time'
) STORED AS PARQUET;

CREATE TABLE dim.tag_synonym (
  tag STRING COMMENT 'Lower case',
  topic STRING
) STORED AS PARQUET;

CREATE TABLE dim.kb_section (
  section STRING,
  editor STRING
) STORED AS PARQUET;

CREATE TABLE ads.topic_article_stats (
  section STRING,
  topic STRING,
  article_cnt BIGINT,
  view_cnt BIGINT
) STORED AS PARQUET;
