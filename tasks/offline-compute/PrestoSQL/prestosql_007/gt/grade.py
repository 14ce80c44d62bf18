def rule_invoiced_bills_and_other_months_are_untouched(result):
    def settled(tables):
        rows = tables["ads.bandwidth_bill"]
        rows = rows[(rows["month"] != result.params["month"]) | (rows["status"] == "已开票")]
        return sorted(zip(rows["month"], rows["contract_id"], rows["amount_fen"], strict=True))

    assert settled(result.outputs) == settled(result.inputs), "an invoiced bill or another month was changed"


def rule_the_table_is_still_partitioned(result):
    assert "partitioned_by = ARRAY['month']" in result.layout["ads.bandwidth_bill"], "it must stay partitioned by month"
