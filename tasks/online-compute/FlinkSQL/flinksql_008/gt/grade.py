def rule_every_event_counts_once_in_its_hour(result):
    wrong = result.sql(
        """SELECT hour_start
           FROM (SELECT date_trunc('hour', used_at) AS hour_start, count(*) AS sent FROM feature_events
                 WHERE impersonated IS NOT TRUE GROUP BY 1)
           FULL JOIN (SELECT hour_start, sum(events) AS counted FROM feature_usage_hourly GROUP BY 1) USING (hour_start)
           WHERE sent IS DISTINCT FROM counted"""
    )
    assert wrong.empty, f"in {len(wrong)} hours the events do not add up to what the tracker sent"
