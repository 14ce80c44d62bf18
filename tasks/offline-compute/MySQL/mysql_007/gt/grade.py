def rule_outages_of_a_service_are_apart(result):
    close = result.sql(
        "SELECT 1 FROM mon_outage a JOIN mon_outage b ON a.service = b.service AND a.started_at < b.started_at "
        "WHERE b.started_at < a.ended_at + INTERVAL 15 MINUTE"
    )
    assert close.empty, f"{len(close)} pairs of outages are less than 15 minutes apart"
