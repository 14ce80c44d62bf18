def rule_each_lot_adds_up(result):
    wrong = result.sql("""
        SELECT lot_id FROM dws.points_lot_balance
        WHERE granted IS DISTINCT FROM spent + clawed_back + expired + remaining
    """)
    assert wrong.empty, f"the four parts of {len(wrong)} lots do not add up to what was granted"
