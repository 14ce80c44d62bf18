def rule_no_column_is_more_sensitive_than_its_origin(result):
    unfounded = result.sql("""
        SELECT c.column_name FROM dws.column_sensitivity c
        LEFT JOIN dws.column_sensitivity o ON o.table_name || '.' || o.column_name = c.origin
        WHERE c.level > coalesce(o.level, 0)
    """)
    assert unfounded.empty, f"{len(unfounded)} columns have a level that their origin does not explain"
