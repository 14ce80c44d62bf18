def rule_the_tag_survives(result):
    assert "Tags: sla_report" in result.layout["lake.tickets"], "the tag sla_report is gone"


def rule_the_table_is_still_partitioned(result):
    assert "partitioning = ARRAY['queue']" in result.layout["lake.tickets"], "it must stay partitioned by queue"
