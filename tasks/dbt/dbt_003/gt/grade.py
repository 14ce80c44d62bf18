def rule_the_charges_are_incremental(result):
    result.lineage.require_incremental("fct_charges")
