def rule_the_summary_counts_the_listed_partitions(result):
    totals = result.sql("""
        SELECT (SELECT count(*) FROM dws.partition_lifecycle WHERE decision = '可删除') AS listed,
               (SELECT coalesce(sum(partition_cnt), 0) FROM ads.owner_reclaim) AS summed
    """).iloc[0]
    assert totals["listed"] == totals["summed"], "the owners' partition counts do not add up to the list"
