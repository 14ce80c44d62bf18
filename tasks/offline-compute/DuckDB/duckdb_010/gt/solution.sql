DELETE FROM team_review_wait;

INSERT INTO team_review_wait
WITH person AS (
    SELECT login FROM dim_login WHERE account_kind <> 'Bot'
),
wait AS (
    SELECT p.pr_id, team, date_diff('second', ready_at, min(submitted_at)) / 3600 AS hours
    FROM ods_pull_request AS p
    JOIN person ON person.login = author
    JOIN dim_team_member AS m ON m.login = author AND joined_at <= ready_at AND (left_at IS NULL OR ready_at < left_at)
    LEFT JOIN (FROM ods_review WHERE reviewer IN (FROM person)) AS r
        ON r.pr_id = p.pr_id AND reviewer <> author AND submitted_at >= ready_at
    GROUP BY p.pr_id, team, ready_at
)
SELECT team, count(*), count(*) - count(hours), round(median(hours), 2) FROM wait GROUP BY team;
