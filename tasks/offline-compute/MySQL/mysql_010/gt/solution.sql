INSERT INTO sem_keyword
WITH valid AS (
    SELECT group_id, match_type, row_no, batch_date, default_bid_fen, NULLIF(state, '') AS state,
        LOWER(TRIM(REGEXP_REPLACE(keyword, '[ 　]+', ' '))) COLLATE utf8mb4_0900_as_ci AS keyword,
        GREATEST(CAST(NULLIF(bid, '') AS DECIMAL(8,2)) * 100, floor_bid_fen) AS bid_fen
    FROM sem_upload JOIN sem_group USING (group_id) JOIN sem_match_alias ON alias = match_text
    WHERE batch_date = '${batch_date}' AND NOT is_deleted
), folded AS (
    SELECT DISTINCT group_id, keyword, match_type, batch_date, default_bid_fen,
        FIRST_VALUE(bid_fen) OVER (w ORDER BY bid_fen IS NULL, row_no DESC) AS bid_fen,
        FIRST_VALUE(state) OVER (w ORDER BY state IS NULL, row_no DESC) AS state
    FROM valid WHERE keyword <> '' WINDOW w AS (PARTITION BY group_id, keyword, match_type)
)
SELECT * FROM (
    SELECT group_id, f.keyword, match_type, COALESCE(f.bid_fen, k.bid_fen, default_bid_fen) AS new_bid,
        COALESCE(f.state, k.state, '启用') AS new_state, batch_date AS created, batch_date
    FROM folded f LEFT JOIN sem_keyword k USING (group_id, keyword, match_type)
) edits
ON DUPLICATE KEY UPDATE bid_fen = new_bid, state = new_state, updated_on = batch_date;
