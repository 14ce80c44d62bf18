def rule_every_received_record_is_in_exactly_one_class(result):
    wrong = result.sql(
        """SELECT service FROM (SELECT service, count(*) AS records FROM sli_batches GROUP BY service)
           FULL JOIN batch_audit USING (service)
           WHERE records IS DISTINCT FROM received
              OR records IS DISTINCT FROM redelivered + in_maintenance + on_time + partly_late + lost"""
    )
    assert wrong.empty, f"the audit does not add up to the stream for {sorted(map(str, wrong['service']))}"
