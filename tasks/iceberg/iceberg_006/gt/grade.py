def rule_the_table_is_still_partitioned(result):
    layout = result.layout["dws.station_daily"]
    assert "partitioning = ARRAY['month(stat_date)']" in layout, "it must stay partitioned by month(stat_date)"


def rule_the_tag_survives(result):
    assert "Tags: before_backfill" in result.layout["dws.station_daily"], "the tag before_backfill is gone"
