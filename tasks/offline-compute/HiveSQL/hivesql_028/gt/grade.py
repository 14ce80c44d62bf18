def rule_last_weeks_users_are_retained_or_churned(result):
    broken = result.sql("""
        SELECT product FROM ads.weekly_growth_account
        QUALIFY lag(active_cnt) OVER (PARTITION BY product ORDER BY week_start) <> retained_cnt + churned_cnt
    """)
    assert broken.empty, f"in {len(broken)} rows, retained and churned users do not add up to the week before"
