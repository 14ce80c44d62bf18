def rule_the_reports_read_the_shared_model(result):
    project = result.lineage
    for report in ("rpt_owner_statement", "rpt_tourist_levy"):
        read = project.reads(report) - {"dim_properties"}
        assert read == {"int_report_stays"}, f"{report} reads {', '.join(sorted(read))}"
    assert project.node("int_report_stays")["config"]["materialized"] == "table", "int_report_stays is not a table"
    for model in sorted(project.upstream("int_report_stays") | project.upstream("dim_properties")):
        for source in project.reads(model) & project.sources:
            staging = {"pms.reservation_events": "stg_reservations", "pms.folio_postings": "stg_postings"}
            own = staging.get(source, f"stg_{source.partition('.')[2]}")
            assert model == own, f"{model} reads the source {source}"
