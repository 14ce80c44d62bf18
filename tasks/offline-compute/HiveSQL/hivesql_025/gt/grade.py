def rule_rent_only_moves_between_teams(result):
    unbalanced = result.sql(f"""
        SELECT bill_month FROM ads.rent_adjustment WHERE version_dt = '{result.params["bizdate"]}'
        GROUP BY bill_month HAVING sum(net_rent) <> 0 OR sum(days_gained) <> sum(days_lost)
    """)
    assert unbalanced.empty, f"gains and losses differ in {sorted(map(str, unbalanced['bill_month']))}"
