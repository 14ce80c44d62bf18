def rule_each_level_adds_up_to_the_stores(result):
    levels = result.sql("""
        SELECT sum(cur_amt) = (SELECT sum(cur_amt) FROM dws.store_comparable_sales) AS agrees
        FROM ads.same_store_growth GROUP BY region = '合计', city = '合计'
    """)
    assert levels["agrees"].fillna(False).tolist() == [True] * 3, "cities, regions and the nation must each add up"
