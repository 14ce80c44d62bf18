CREATE TABLE post_reactions (
  seq        BIGINT COMMENT 'Arrival order',
  post_id    INT,
  user_id    INT,
  reaction   STRING COMMENT 'like, unlike, comment, share or impression',
  comment_id INT COMMENT 'Only for comments',
  text_hash  STRING COMMENT 'Of the text of a comment, for the spam filter',
  target     STRING COMMENT 'Another app, where one is involved and known',
  app_build  STRING,
  event_time TIMESTAMP(3) COMMENT 'When the reader acted',
  WATERMARK FOR event_time AS event_time - INTERVAL '1' MINUTE
);

CREATE TABLE posts (
  post_id      INT,
  author_id    INT,
  repost_of    INT COMMENT 'Null for an original',
  published_at TIMESTAMP(3) COMMENT 'No two are equal'
);

CREATE TABLE moderation_decisions (
  post_id    INT,
  decision   STRING,
  decided_at TIMESTAMP(3)
) COMMENT 'The complete log. A post has at most one decision at a time';

CREATE TABLE app_releases (
  app_build STRING,
  note      STRING
) COMMENT 'What each build changed from the one before';

CREATE TABLE follows (
  follower_id INT,
  author_id   INT
);

CREATE TABLE trending_posts (
  chart_time     TIMESTAMP(3),
  place          BIGINT,
  post_id        INT,
  score          BIGINT,
  readers        BIGINT,
  previous_place BIGINT,
  PRIMARY KEY (chart_time, place) NOT ENFORCED
);
