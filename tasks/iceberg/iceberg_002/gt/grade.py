def rule_no_versions_overlap(result):
    overlaps = result.sql("""
        SELECT a.store_id FROM dim.store_history a JOIN dim.store_history b USING (store_id)
        WHERE a.start_date < b.start_date AND b.start_date <= a.end_date
    """)
    assert overlaps.empty, "a store has two versions on one day"


def rule_the_tag_survives(result):
    assert "Tags: month_close" in result.layout["dim.store_history"], "the tag month_close is gone"
