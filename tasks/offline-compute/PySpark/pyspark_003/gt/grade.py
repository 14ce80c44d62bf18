def rule_every_session_is_credited_once(result):
    credited = result.outputs["dws.campaign_sessions"].sessions.sum()
    sessions = len(result.outputs["dwd.app_session"])
    assert credited == sessions, f"the campaigns hold {credited} sessions, and dwd.app_session {sessions}"
