def rule_loaded_requests_are_kept(result):
    def earlier(table):
        rows = table[table.ingest_dt.astype(str) < result.params["bizdate"]]
        return set(zip(rows.request_id, rows.latency_ms, rows.dt.astype(str), strict=True))

    lost = earlier(result.expected["dwd.gateway_request"]) - earlier(result.outputs["dwd.gateway_request"])
    assert not lost, f"{len(lost)} requests that were already loaded were changed or removed"


def rule_partitioned_by_dt(result):
    lines = result.layout["dwd.gateway_request"].lower().splitlines()
    assert "partitioned by: dt" in lines, "dwd.gateway_request is not partitioned by dt alone"
