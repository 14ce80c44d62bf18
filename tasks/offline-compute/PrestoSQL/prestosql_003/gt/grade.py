def rule_other_days_are_untouched(result):
    def other_days(tables):
        rows = tables["dws.city_rides_1d"]
        rows = rows[rows["dt"] != result.params["bizdate"]]
        return sorted(zip(rows["dt"], rows["city"], rows["ride_cnt"], strict=True))

    assert other_days(result.outputs) == other_days(result.inputs), "a partition of another day was changed"


def rule_the_table_is_still_partitioned(result):
    assert "partitioned_by = ARRAY['dt']" in result.layout["dws.city_rides_1d"], "it must stay partitioned by dt"
