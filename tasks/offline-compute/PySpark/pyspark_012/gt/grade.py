def rule_other_days_are_untouched(result):
    def other_days(table):
        rows = table[table.dt.astype(str) != result.params["bizdate"]]
        return sorted((str(row.dt), row.team, row.pool, float(row.amount)) for row in rows.itertuples())

    name = "dws.gpu_bill_daily"
    assert other_days(result.outputs[name]) == other_days(result.expected[name]), "the bills of other days have changed"


def rule_partitioned_by_dt(result):
    lines = result.layout["dws.gpu_bill_daily"].lower().splitlines()
    assert "partitioned by: dt" in lines, "dws.gpu_bill_daily is not partitioned by dt alone"
