-- An id can come back, so only its last replacement counts, and none if it is in use today.
CREATE TEMPORARY TABLE hop_1 AS
SELECT e.video_id AS old_id,
       cast(get_json_object(max(named_struct('edit_date', e.edit_date, 'doc', e.detail)).doc, '$.new_id') AS BIGINT) AS new_id
FROM ods.video_edit_log e
LEFT JOIN dim.video v ON v.video_id = e.video_id
WHERE e.edit_type = '换源' AND v.video_id IS NULL
GROUP BY e.video_id;

-- Each join doubles the replacements that are followed. The job fails if eight are too few.
CREATE TEMPORARY TABLE present_id AS
WITH hop_2 AS (
  SELECT a.old_id, nvl(b.new_id, a.new_id) AS new_id FROM hop_1 a LEFT JOIN hop_1 b ON b.old_id = a.new_id
), hop_4 AS (
  SELECT a.old_id, nvl(b.new_id, a.new_id) AS new_id FROM hop_2 a LEFT JOIN hop_2 b ON b.old_id = a.new_id
), hop_8 AS (
  SELECT a.old_id, nvl(b.new_id, a.new_id) AS new_id FROM hop_4 a LEFT JOIN hop_4 b ON b.old_id = a.new_id
)
SELECT * FROM hop_8;

SELECT assert_true(count(*) = 0) FROM present_id a JOIN present_id b ON b.old_id = a.new_id;

WITH counted AS (
  -- One batch has its two counts swapped.
  SELECT video_id, play_date, abs(play_cnt - cheat_cnt) AS plays,
         row_number() OVER (PARTITION BY video_id, play_date ORDER BY batch_no DESC) AS nth
  FROM dws.video_play_1d
  WHERE substr(play_date, 1, 7) <= '${month}'
), daily AS (
  -- Two ids of a video can share a day.
  SELECT nvl(p.new_id, c.video_id) AS video_id, c.play_date, sum(c.plays) AS plays
  FROM counted c
  LEFT JOIN present_id p ON p.old_id = c.video_id
  WHERE c.nth = 1
  GROUP BY nvl(p.new_id, c.video_id), c.play_date
), played AS (
  SELECT video_id, sum(if(substr(play_date, 1, 7) < '${month}', plays, 0)) AS plays_before, sum(plays) AS plays_through
  FROM daily
  GROUP BY video_id
), tier AS (
  SELECT *, lead(above_plays) OVER (PARTITION BY category ORDER BY above_plays) AS up_to FROM dim.incentive_tier
), priced AS (
  SELECT v.video_id,
         sum(greatest(if(p.plays_before > t.up_to, t.up_to, p.plays_before) - t.above_plays, 0) * t.fen_per_1k)
           DIV 1000 AS worth_before,
         sum(greatest(if(p.plays_through > t.up_to, t.up_to, p.plays_through) - t.above_plays, 0) * t.fen_per_1k)
           DIV 1000 AS worth_through
  FROM dim.video v
  JOIN played p ON p.video_id = v.video_id
  LEFT JOIN (SELECT DISTINCT category FROM dim.incentive_tier) own ON own.category = v.category
  JOIN tier t ON t.category = nvl(own.category, '通用')
  GROUP BY v.video_id
), income AS (
  SELECT v.author_id, v.partners, if(banned_month > '${month}', p.worth_through - p.worth_before, 0) AS fen,
         if(banned_month = '${month}', p.worth_before, 0) AS clawback
  FROM (SELECT *, if(removed_reason = '违规', substr(removed_date, 1, 7), '9999') AS banned_month FROM dim.video) v
  JOIN priced p ON p.video_id = v.video_id
), entry AS (
  SELECT creator_id, max(named_struct('settled', month, 'fen', closing_fen)).fen AS opening, 0 AS earned, 0 AS clawback
  FROM dws.creator_settlement_mi
  WHERE month < '${month}'
  GROUP BY creator_id
  UNION ALL
  SELECT author_id, 0, fen, clawback FROM income
  UNION ALL
  -- Each partner's cut moves from the author to the partner.
  SELECT creator_id, 0, sign * (fen * pct DIV 100), 0
  FROM income
  LATERAL VIEW explode(partners) p AS partner, pct
  LATERAL VIEW stack(2, author_id, -1, cast(partner AS BIGINT), 1) sides AS creator_id, sign
), account AS (
  SELECT e.creator_id, sum(opening) AS opening, sum(earned) AS earned, sum(clawback) AS clawback,
         if(sum(opening + earned - clawback) >= 10000 AND substr(c.verified_time, 1, 7) <= '${month}',
            sum(opening + earned - clawback) DIV 100 * 100, 0) AS paid
  FROM entry e
  LEFT JOIN dim.creator c ON c.creator_id = e.creator_id
  GROUP BY e.creator_id, c.verified_time
)
INSERT OVERWRITE TABLE dws.creator_settlement_mi PARTITION (month = '${month}')
SELECT creator_id, opening, earned, clawback, paid, opening + earned - clawback - paid
FROM account
WHERE earned <> 0 OR clawback <> 0 OR paid <> 0;
