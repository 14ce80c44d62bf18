"""Goes down the tree level by level: a span on the path gets its length, less that of its children on the path."""

from collections import Counter, defaultdict

import pandas as pd


def as_meant(span):
    unit = 1 if pd.Timestamp(span["start_us"], unit="us").year == 2024 else 1000
    times = {name: span[name] * unit for name in ("start_us", "end_us")}
    return {**span, **times, "parent_id": span["parent_id"] and span["parent_id"].zfill(len(span["span_id"]))}


def expected(inputs, params):
    traces = defaultdict(dict)
    reported = {span["trace_id"] for spans in inputs["ods.otel_batch"].spans for span in spans}
    whole = {int(trace_id, 16) % 2**64: trace_id for trace_id in sorted(reported)}  # the full id sorts last
    for batch in inputs["ods.otel_batch"].sort_values("batch_id").itertuples():
        for span in batch.spans:
            trace_id = whole[int(span["trace_id"], 16) % 2**64]
            traces[trace_id][span["span_id"]] = {**as_meant(span), "service": dict(batch.resource)["service.name"]}
    times, causes = [], []
    for trace_id, spans in traces.items():
        roots = [span for span in spans.values() if not span["parent_id"]]
        if len(roots) != 1:
            continue
        root = roots[0]
        tree, own = [{**root, "depth": 0, "critical": True, "failing": root["status"] == "ERROR"}], Counter()
        for parent in tree:
            children = [
                {**s, "start_us": max(s["start_us"], parent["start_us"]), "end_us": min(s["end_us"], parent["end_us"])}
                for s in spans.values()
                if s["parent_id"] == parent["span_id"] and s["kind"] != "CONSUMER"
            ]
            cursor, length = parent["end_us"], parent["end_us"] - parent["start_us"]
            for child in sorted(children, key=lambda s: (-s["end_us"], s["start_us"], s["span_id"])):
                if child["end_us"] > child["start_us"]:
                    critical = parent["critical"] and child["end_us"] <= cursor
                    if critical:
                        cursor, length = child["start_us"], length - (child["end_us"] - child["start_us"])
                    failing = parent["failing"] and child["status"] == "ERROR"
                    tree.append({**child, "depth": parent["depth"] + 1, "critical": critical, "failing": failing})
            own[parent["service"]] += length * parent["critical"]
        sampling = dict(root["attributes"])
        weight = int(sampling.get("sample.weight", 0)) or round(1 / float(sampling.get("sampler.probability", 1)))
        times += [(root["name"], service, weight, weight * us) for service, us in own.items() if us]
        if failing := [span for span in tree if span["failing"]]:
            cause = min(failing, key=lambda s: (-s["depth"], s["end_us"], s["span_id"]))
            causes.append((trace_id, cause["span_id"], cause["service"], cause["depth"]))
    paths = pd.DataFrame(times, columns=["endpoint", "service", "traces", "critical_us"])
    return {
        "dws.endpoint_critical_path": paths.groupby(["endpoint", "service"], as_index=False).sum(),
        "dwd.trace_root_cause": pd.DataFrame(causes, columns=["trace_id", "span_id", "service", "depth"]),
    }
