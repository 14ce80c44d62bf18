CREATE TABLE ods.forum_post (
    post_id BIGINT,
    board STRING COMMENT '版块',
    author_id BIGINT,
    body STRING COMMENT '正文',
    status STRING,
    published_at TIMESTAMP COMMENT '发布时间，已是业务时区'
) USING PARQUET;

CREATE TABLE dim.topic_alias (alias STRING COMMENT '别名', topic STRING COMMENT '标准话题') USING PARQUET;

CREATE TABLE ods.post_like (post_id BIGINT, user_id BIGINT) USING PARQUET;

CREATE TABLE ads.board_hot_topic (board STRING, rank_no INT, topic STRING, authors BIGINT, posts BIGINT) USING PARQUET;
