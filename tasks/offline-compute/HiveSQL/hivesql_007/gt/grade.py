def rule_reported_partitions_stay_and_none_is_added(result):
    before, after = (tables["dws.error_budget_3d"] for tables in (result.inputs, result.outputs))
    assert set(after["dt"]) == set(before["dt"]), "a partition was added or removed"

    def reported(rows):
        rows = rows[rows["dt"] < result.params["start_date"]]
        return rows.groupby(["dt", "service"])["request_cnt"].sum().to_dict()

    assert reported(after) == reported(before), "a partition before the corrected days was rewritten"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: dt" in result.layout["dws.error_budget_3d"].splitlines(), "it must stay partitioned by dt"
