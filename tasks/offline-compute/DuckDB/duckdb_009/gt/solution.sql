DELETE FROM runoff_round;

INSERT INTO runoff_round
WITH RECURSIVE person AS (
    SELECT account_id, account_id AS person_id, 0 AS hops FROM dim_account WHERE merged_into IS NULL
    UNION ALL
    SELECT a.account_id, person_id, hops + 1 FROM dim_account AS a JOIN person ON a.merged_into = person.account_id
),
backwards AS (
    SELECT client FROM ods_receipt JOIN ods_ballot USING (ballot_id) JOIN ods_ballot_mark USING (ballot_id)
    WHERE position = 1 AND option_id <> first_choice
),
counted AS (
    SELECT ballot_id, client FROM ods_ballot JOIN dim_poll USING (poll_id) JOIN person USING (account_id)
    WHERE cast_at < closes_at
    QUALIFY row_number() OVER (PARTITION BY poll_id, person_id ORDER BY cast_at DESC) = 1
),
mark AS (
    SELECT ballot_id, option_id, if(client IN (FROM backwards), -position, position) AS preference
    FROM counted JOIN ods_ballot_mark USING (ballot_id)
),
tally AS (
    SELECT poll_id, 0 AS round_no, option_id, 0::BIGINT AS votes, 'continues' AS outcome FROM dim_option WHERE NOT is_withdrawn
    UNION ALL
    SELECT poll_id, round_no + 1, option_id, votes,
        CASE WHEN 2 * votes > sum(votes) OVER poll THEN 'elected'
            WHEN 2 * max(votes) OVER poll > sum(votes) OVER poll THEN 'defeated'
            WHEN row_number() OVER (poll ORDER BY votes, option_id DESC) = 1 THEN 'eliminated'
            ELSE 'continues' END
    FROM (
        SELECT poll_id, round_no, option_id, count(*) FILTER (best) AS votes
        FROM (
            SELECT *, preference = min(preference) OVER (PARTITION BY ballot_id) AS best
            FROM tally LEFT JOIN mark USING (option_id) WHERE outcome = 'continues'
        )
        GROUP BY ALL
    )
    WINDOW poll AS (PARTITION BY poll_id)
)
FROM tally WHERE round_no > 0;
