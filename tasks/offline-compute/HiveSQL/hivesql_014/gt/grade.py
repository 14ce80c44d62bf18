def rule_only_the_business_date_is_added(result):
    before, after = (
        tables["dws.user_active_bitmap_df"].groupby("dt")["total_days"].sum().to_dict()
        for tables in (result.inputs, result.outputs)
    )
    after.pop(result.params["bizdate"], None)
    assert after == before, "another snapshot was changed, removed or added"


def rule_the_table_is_still_partitioned(result):
    assert "Partitioned by: dt" in result.layout["dws.user_active_bitmap_df"].splitlines(), (
        "it must stay partitioned by dt"
    )
