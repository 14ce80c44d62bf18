def rule_the_history_is_kept_by_a_snapshot(result):
    result.lineage.require_history_from_snapshot("dim_guest_tiers")
