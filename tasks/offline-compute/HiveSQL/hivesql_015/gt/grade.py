def rule_each_curve_has_every_age(result):
    broken = result.sql(f"""
        SELECT campaign FROM dws.cohort_return_curve GROUP BY campaign, cohort_date
        HAVING count(DISTINCT age) <> DATE '{result.params["bizdate"]}' - try_cast(cohort_date AS DATE) + 1
    """)
    assert broken.empty, f"{len(broken)} cohorts lack a row for each age up to the business date"
