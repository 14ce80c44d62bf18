def rule_other_snapshots_are_untouched(result):
    def others(tables):
        rows = tables["dws.risk_blocklist_df"]
        rows = rows[rows["dt"] != result.params["bizdate"]]
        return sorted(map(str, rows[["dt", "entity_type", "entity_id", "expire_date"]].to_numpy().tolist()))

    assert others(result.outputs) == others(result.inputs), "a snapshot of another day was changed"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: dt" in result.layout["dws.risk_blocklist_df"].splitlines(), "it must stay partitioned by dt"
