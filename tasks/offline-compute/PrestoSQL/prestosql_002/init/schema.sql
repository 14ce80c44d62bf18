CREATE TABLE ods.playlist_version (
  playlist_id bigint,
  version integer COMMENT '版本号',
  track_ids array(bigint) COMMENT '按播放顺序排列',
  is_deleted boolean COMMENT '该版本是否处于删除状态'
);
CREATE TABLE dim.track (
  track_id bigint, artists array(varchar) COMMENT '按署名顺序', duration_ms bigint, status varchar COMMENT '版权状态'
);
CREATE TABLE dws.playlist_follow (playlist_id bigint, follower_cnt bigint COMMENT '收藏人数');
CREATE TABLE ads.playlist_card (
  playlist_id bigint, track_cnt bigint, total_seconds bigint, first_track_id bigint, top_artists array(varchar)
);
