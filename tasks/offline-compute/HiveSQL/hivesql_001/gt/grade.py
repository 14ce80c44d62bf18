def rule_other_days_are_untouched(result):
    def other_days(tables):
        rows = tables["dws.team_yarn_usage_1d"]
        rows = rows[rows["dt"] != result.params["bizdate"]]
        return sorted(zip(rows["dt"], rows["team"], rows["app_cnt"], strict=True))

    assert other_days(result.outputs) == other_days(result.inputs), "a partition of another day was changed"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: dt" in result.layout["dws.team_yarn_usage_1d"].splitlines(), (
        "it must stay partitioned by dt"
    )
