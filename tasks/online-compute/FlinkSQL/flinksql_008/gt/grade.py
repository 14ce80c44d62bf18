def rule_one_row_for_each_successful_charge(result):
    charges = result.inputs["charges"]
    wanted = sorted(charges.loc[charges["outcome"] == "succeeded", "charge_id"])
    found = sorted(result.outputs["subscription_revenue_usd"]["charge_id"].astype(str))
    assert found == wanted, f"billing has {len(wanted)} successful charges, and the {len(found)} rows are not those"
