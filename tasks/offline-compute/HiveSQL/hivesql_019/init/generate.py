"""Two clusters that reuse broker ids and topic names, with replicas placed without regard to racks."""

import pandas as pd

TOPICS = [
    "orders",
    "payments",
    "clicks",
    "audit",
    "search.log",
    "cdc.users",
    "metrics",
    "_schemas",
    "__consumer_offsets",
]
MIN_ISR = "min.insync.replicas"


def generate(rng, params):
    brokers, configs, states = [], [], []
    for c, cluster in enumerate(["core", "logging"]):
        for broker in range(1, 13):  # Broker 13 has been removed.
            brokers.append((cluster, broker, f"R{1 + (broker + c) % (3 + c)}", "down" if broker == 4 + c else "up"))
        configs.append((cluster, None, {MIN_ISR: str(2 - c), "retention.ms": "604800000"}))
        for n, topic in enumerate(TOPICS):
            if n % 3 < 2:
                override = {MIN_ISR: str(1 + (n // 3 + c) % 3)} if n % 3 == 0 else {"cleanup.policy": "compact"}
                configs.append((cluster, topic, override))
            for number in range(int(rng.choice([12, 16, 24, 48]))):
                replicas = [str(b) for b in rng.choice(range(1, 14), 2 if n % 4 == 2 else 3, replace=False)]
                for hour in (8, 9 + c):
                    in_sync = ",".join(broker for broker in replicas if rng.random() < 0.88)
                    when, traffic = f"2024-06-03 {hour:02d}:00:00", int(rng.lognormal(10, 1.5))
                    states.append((cluster, when, topic, number, ",".join(replicas), in_sync, traffic))
    columns = "cluster snapshot_at topic partition_no replicas isr bytes_in_per_sec"
    return {
        "ods.kafka_partition_state": pd.DataFrame(states, columns=columns.split()),
        "dim.kafka_broker": pd.DataFrame(brokers, columns=["cluster", "broker_id", "rack", "state"]),
        "dim.kafka_config": pd.DataFrame(configs, columns=["cluster", "topic", "config"]),
    }
