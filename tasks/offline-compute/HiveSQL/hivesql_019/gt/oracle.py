"""Switches off each rack in turn."""

import pandas as pd


def condition(racks, needed):
    return "offline" if not racks else "read-only" if len(racks) < needed else "healthy"


def expected(inputs, params):
    up = {(b.cluster, str(b.broker_id)): b.rack for b in inputs["dim.kafka_broker"].itertuples() if b.state == "up"}
    configs = {(c.cluster, c.topic): c.config for c in inputs["dim.kafka_config"].fillna({"topic": ""}).itertuples()}
    states = inputs["ods.kafka_partition_state"].fillna({"isr": ""})
    latest = states.groupby("cluster")["snapshot_at"].max().to_dict()
    rows = []
    for part in states.itertuples():
        if part.snapshot_at != latest[part.cluster] or part.topic.startswith("__"):
            continue
        needed = int((configs[part.cluster, ""] | configs.get((part.cluster, part.topic), {}))["min.insync.replicas"])
        racks = [up[part.cluster, broker] for broker in part.isr.split(",") if (part.cluster, broker) in up]
        for lost in sorted(set(up.values())):
            now, then = condition(racks, needed), condition([rack for rack in racks if rack != lost], needed)
            if now != then:
                blocked = part.bytes_in_per_sec if now == "healthy" else 0
                rows.append((part.cluster, lost, part.topic, int(then == "offline"), int(then == "read-only"), blocked))
    key = ["cluster", "rack", "topic"]
    impact = pd.DataFrame(rows, columns=[*key, "offline_cnt", "read_only_cnt", "blocked_bytes_per_sec"])
    return {"ads.rack_failure_impact": impact.groupby(key, as_index=False).sum()}
