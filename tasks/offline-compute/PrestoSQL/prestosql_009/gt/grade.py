def rule_usage_adds_up_to_the_verdicts(result):
    decided = result.outputs["sec.flow_verdict"]["draft_rule_id"].notna().sum()
    used = result.outputs["sec.draft_rule_usage"]["flow_cnt"].sum()
    assert used == decided, f"the rules decide {used} flows, but {decided} verdicts name a draft rule"
