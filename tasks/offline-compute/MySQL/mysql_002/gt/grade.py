def rule_overdue_breaks_are_escalated_and_stay_so(result):
    def rows(table):
        return {(r.channel, r.trade_no, r.biz_type) for r in table[table.status == "ESCALATED"].itertuples()}

    lost = rows(result.expected["rec_break"]) - rows(result.outputs["rec_break"])
    assert not lost, f"{len(lost)} breaks should be with the people who handle escalations, and are not"


def rule_cleared_breaks_balance(result):
    bad = result.sql("SELECT 1 FROM rec_break WHERE status = 'CLEARED' AND our_fen IS DISTINCT FROM their_fen")
    assert bad.empty, f"{len(bad)} cleared breaks have two different amounts"
