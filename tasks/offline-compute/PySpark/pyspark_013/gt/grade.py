def rule_earlier_snapshots_are_untouched(result):
    def earlier(table):
        rows = table[table.dt.astype(str) < result.params["bizdate"]]
        return sorted((str(row.dt), row.subscriber_id, row.plan, row.log_position) for row in rows.itertuples())

    name = "dwd.subscriber_snapshot"
    assert earlier(result.outputs[name]) == earlier(result.expected[name]), "the snapshots of earlier days have changed"


def rule_partitioned_by_dt(result):
    lines = result.layout["dwd.subscriber_snapshot"].lower().splitlines()
    assert "partitioned by: dt" in lines, "dwd.subscriber_snapshot is not partitioned by dt alone"
