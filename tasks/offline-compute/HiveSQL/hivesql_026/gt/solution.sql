WITH rekeyed AS (
  SELECT sort_array(collect_list(struct(edit_date, video_id AS old_id,
                                        cast(get_json_object(detail, '$.new_id') AS BIGINT) AS new_id))) AS edits
  FROM ods.video_edit_log
  WHERE edit_type = '换源'
), daily AS (
  -- One batch has its two counts swapped.
  SELECT video_id, play_date, max_by(abs(play_cnt - cheat_cnt), batch_no) AS plays
  FROM dws.video_play_1d
  WHERE substr(play_date, 1, 7) <= '${month}'
  GROUP BY video_id, play_date
), played AS (
  SELECT video_id, sum(if(substr(play_date, 1, 7) < '${month}', plays, 0)) AS plays_before, sum(plays) AS plays_through
  FROM (
    -- An id can come back, so the edits are replayed in order. Two ids of a video can share a day.
    SELECT aggregate(edits, video_id, (id, e) -> if(id = e.old_id, e.new_id, id)) AS video_id, play_date,
           sum(plays) AS plays
    FROM daily CROSS JOIN rekeyed
    GROUP BY 1, 2
  ) present
  GROUP BY video_id
), tariff AS (
  SELECT category, collect_list(struct(above_plays, width, fen_per_1k)) AS tiers
  FROM (
    SELECT *, lead(above_plays) OVER (PARTITION BY category ORDER BY above_plays) - above_plays AS width
    FROM dim.incentive_tier
  ) t
  GROUP BY category
), priced AS (
  -- least() skips the null width of the top tier.
  SELECT v.author_id, v.partners, if(v.removed_reason = '违规', substr(v.removed_date, 1, 7), '9999') AS banned_month,
         transform(array(p.plays_before, p.plays_through),
                   n -> aggregate(nvl(own.tiers, common.tiers), 0L,
                                  (total, t) -> total + least(greatest(n - t.above_plays, 0), t.width) * t.fen_per_1k)
                        DIV 1000) AS worth
  FROM dim.video v
  JOIN played p ON p.video_id = v.video_id
  LEFT JOIN tariff own ON own.category = v.category
  JOIN tariff common ON common.category = '通用'
), income AS (
  SELECT author_id, partners, if(banned_month > '${month}', worth[1] - worth[0], 0) AS fen,
         if(banned_month = '${month}', worth[0], 0) AS clawback
  FROM priced
), entry AS (
  SELECT author_id AS creator_id, 0 AS opening,
         fen - nvl(aggregate(map_values(partners), 0L, (total, percent) -> total + fen * percent DIV 100), 0) AS earned,
         clawback
  FROM income
  UNION ALL
  SELECT cast(partner AS BIGINT), 0, fen * percent DIV 100, 0
  FROM income LATERAL VIEW explode(partners) p AS partner, percent
  UNION ALL
  SELECT creator_id, max_by(closing_fen, month), 0, 0
  FROM dws.creator_settlement_mi
  WHERE month < '${month}'
  GROUP BY creator_id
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
