def rule_one_row_for_each_meter_and_day(result):
    twice = result.sql("SELECT meter_id, usage_date FROM dw.meter_usage_daily GROUP BY ALL HAVING count(*) > 1")
    assert twice.empty, f"{len(twice)} meter days have more than one row"


def rule_days_outside_the_load_are_untouched(result):
    def rows(table):
        return {(r.meter_id, str(r.usage_date), r.revision, float(r.kwh), str(r.loaded_on)) for r in table.itertuples()}

    reports = result.inputs["stg.meter_report"]
    load = reports[reports.load_date.astype(str) == result.params["load_date"]]
    reported = {(r.meter_id, str(r.usage_date)) for r in load.itertuples()}
    history = {row for row in rows(result.expected["dw.meter_usage_daily"]) if row[:2] not in reported}
    lost = history - rows(result.outputs["dw.meter_usage_daily"])
    assert not lost, f"{len(lost)} rows that the load does not mention were changed or removed"
