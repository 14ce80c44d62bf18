DELETE FROM runoff_round;

INSERT INTO runoff_round
WITH RECURSIVE reach AS (
    SELECT account_id, account_id AS other_id FROM dim_account
    UNION
    SELECT r.account_id, coalesce(a.merged_into, a.account_id) FROM reach AS r JOIN dim_account AS a ON a.account_id = r.other_id
),
-- Merges can run in a circle. A person's accounts all lead to the same ones: those that lead back to themselves.
person AS (
    SELECT r.account_id, min(r.other_id) AS person_id
    FROM reach AS r JOIN reach AS back ON back.other_id = r.other_id
    JOIN dim_account AS a ON a.account_id = r.other_id AND coalesce(a.merged_into, a.account_id) = back.account_id
    GROUP BY ALL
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
    SELECT poll_id, 0 AS round_no, option_id, []::BIGINT[] AS history, 'continues' AS outcome
    FROM dim_option WHERE NOT is_withdrawn
    UNION ALL
    SELECT poll_id, round_no + 1, option_id, list_prepend(votes, history),
        CASE WHEN 2 * votes > sum(votes) OVER poll THEN 'elected'
            WHEN 2 * max(votes) OVER poll > sum(votes) OVER poll THEN 'defeated'
            WHEN row_number() OVER (poll ORDER BY votes, history, option_id DESC) = 1 THEN 'eliminated'
            ELSE 'continues' END
    FROM (
        SELECT poll_id, round_no, option_id, history, count(*) FILTER (best) AS votes
        FROM (
            SELECT *, preference = min(preference) OVER (PARTITION BY ballot_id) AS best
            FROM tally LEFT JOIN mark USING (option_id) WHERE outcome = 'continues'
        )
        GROUP BY ALL
    )
    WINDOW poll AS (PARTITION BY poll_id)
)
SELECT poll_id, round_no, option_id, history[1], outcome FROM tally WHERE round_no > 0;
