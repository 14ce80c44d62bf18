def rule_redirects_lead_to_live_persons(result):
    broken = result.sql("FROM dim.person_redirect ANTI JOIN dim.identity_map USING (person_id)")
    assert broken.empty, f"{len(broken)} redirects lead to a person who has no identifier"


def rule_a_person_has_at_most_one_account(result):
    merged = result.sql("""
        SELECT person_id FROM dim.identity_map WHERE id_type = 'account' GROUP BY ALL HAVING count(*) > 1
    """)
    assert merged.empty, f"{len(merged)} persons have more than one account"
