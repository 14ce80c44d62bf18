def rule_a_member_has_one_version_a_day(result):
    overlaps = result.sql("""
        SELECT member_id FROM dwd.member_zip
        QUALIFY start_date <= lag(end_date) OVER (PARTITION BY member_id ORDER BY start_date)
    """)
    assert overlaps.empty, f"{len(overlaps)} versions overlap the version before them"
