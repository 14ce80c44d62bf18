def rule_the_bridge_adds_up(result):
    off = result.sql(
        "SELECT 1 FROM mrr_bridge WHERE closing_mrr IS DISTINCT FROM "
        "opening_mrr + new_mrr + reactivated_mrr + expansion_mrr + contraction_mrr + churned_mrr"
    )
    assert off.empty, f"the movements of {len(off)} months do not lead from opening to closing MRR"
