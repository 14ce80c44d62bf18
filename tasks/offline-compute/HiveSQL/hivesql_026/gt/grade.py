def rule_the_ledger_is_continuous(result):
    broken = result.sql("""
        SELECT creator_id FROM dws.creator_settlement_mi
        QUALIFY opening_fen <> lag(closing_fen, 1, 0) OVER (PARTITION BY creator_id ORDER BY month)
             OR closing_fen <> opening_fen + earned_fen - clawback_fen - paid_fen
    """)
    assert broken.empty, f"{len(broken)} rows do not balance, or do not open with the last closing balance"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: month" in result.layout["dws.creator_settlement_mi"].splitlines(), (
        "it must stay partitioned by month"
    )
