def rule_no_operating_day_costs_more_than_the_cap(result):
    over = result.sql(
        "SELECT account_id FROM dwd.metro_journey WHERE ride_cnt > 0 "
        "GROUP BY account_id, (start_at::TIMESTAMP - INTERVAL 4 HOUR)::DATE HAVING sum(paid_fen) > 1800"
    )
    assert over.empty, f"{len(over)} operating days of an account cost more than 18 yuan"
