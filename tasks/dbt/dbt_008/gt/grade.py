def rule_the_balance_is_incremental(result):
    result.lineage.require_incremental("dws_stock_day")
