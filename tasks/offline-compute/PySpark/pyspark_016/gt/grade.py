def rule_partitioned_by_province(result):
    lines = result.layout["share.customer_masked"].lower().splitlines()
    assert "partitioned by: province" in lines, "share.customer_masked is not partitioned by province alone"
