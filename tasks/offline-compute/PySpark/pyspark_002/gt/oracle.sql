WITH final AS (
    SELECT user_id, arg_max(answers, saved_at) AS answers
    FROM ods.survey_response
    WHERE survey_id = '${survey_id}' AND status = '已提交'
        AND user_id NOT IN (SELECT user_id FROM dim.member WHERE is_staff)
    GROUP BY user_id
), ticks AS (
    SELECT option_code, option_name, coalesce(city_tier, '') AS tier,
        coalesce(list_contains(answers[question_no], option_code), false) AS ticked
    FROM dim.survey_option CROSS JOIN (final LEFT JOIN dim.member USING (user_id))
    WHERE survey_id = '${survey_id}' AND question_title = '不再续费的原因'
)
SELECT option_code, option_name,
    count(*) FILTER (ticked AND tier IN ('一线', '新一线')) AS tier1_users,
    count(*) FILTER (ticked AND tier = '二线') AS tier2_users,
    count(*) FILTER (ticked AND tier NOT IN ('一线', '新一线', '二线')) AS other_users
FROM ticks
GROUP BY ALL
