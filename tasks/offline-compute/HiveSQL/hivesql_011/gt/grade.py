def rule_no_order_is_lost_or_doubled(result):
    before, after = (tables["dwd.order_fulfilment_acc"]["order_id"] for tables in (result.inputs, result.outputs))
    assert after.is_unique, "an order has more than one row"
    assert before.isin(after).all(), "an order that was in the table is gone"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: dt" in result.layout["dwd.order_fulfilment_acc"].splitlines(), (
        "it must stay partitioned by dt"
    )
