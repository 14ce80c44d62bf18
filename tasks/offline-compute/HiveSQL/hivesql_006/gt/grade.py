def rule_first_step_counts_every_user_once(result):
    totals = result.sql("""
        SELECT (SELECT count(*) FROM dws.user_funnel_best) AS users,
               (SELECT coalesce(sum(user_cnt), 0) FROM ads.channel_funnel WHERE step_no = 1) AS viewers
    """).iloc[0]
    assert totals["users"] == totals["viewers"], "the channels' first steps do not add up to the users with an attempt"
