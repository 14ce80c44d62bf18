def rule_the_columns_are_widened(result):
    for column in ("weight_g bigint", "cost_eur decimal(12, 2)"):
        assert column in result.layout["lake.shipments"], f"the table must have the column {column}"


def rule_the_table_is_partitioned_by_month(result):
    layout = result.layout["lake.shipments"]
    assert "partitioning = ARRAY['month(shipped_on)']" in layout, "it must be partitioned by month(shipped_on) alone"


def rule_the_tag_survives(result):
    assert "Tags: before_v2" in result.layout["lake.shipments"], "the tag before_v2 is gone"
