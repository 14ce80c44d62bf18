def rule_every_minute_of_every_class_has_a_row(result):
    wrong = result.sql(
        """SELECT class_id FROM dim_class LEFT JOIN dws_class_online_1min USING (class_id)
           GROUP BY class_id, begin_time, end_time
           HAVING count(stat_minute) <> date_diff('minute', begin_time, end_time)"""
    )
    assert wrong.empty, f"{sorted(wrong['class_id'])} do not have one row for each minute of class"


def rule_the_peak_is_that_of_the_minute_table(result):
    wrong = result.sql(
        """SELECT class_id FROM ads_class_summary
           FULL JOIN (SELECT class_id, max(online_users) AS most FROM dws_class_online_1min GROUP BY 1) USING (class_id)
           WHERE peak_users IS DISTINCT FROM most"""
    )
    assert wrong.empty, f"the two tables disagree about the peak of {wrong['class_id'].tolist()}"
