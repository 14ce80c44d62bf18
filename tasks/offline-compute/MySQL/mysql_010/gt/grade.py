def rule_no_bid_is_below_the_floor(result):
    low = result.sql("SELECT 1 FROM sem_keyword JOIN sem_group USING (group_id) WHERE bid_fen < floor_bid_fen")
    assert low.empty, f"{len(low)} keywords bid less than their group's floor"
