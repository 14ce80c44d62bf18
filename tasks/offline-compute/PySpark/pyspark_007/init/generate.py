import pandas as pd

START_MS = 1_715_040_000_000
SENT, RECEIVED = "node_network_transmit_bytes_total", "node_network_receive_bytes_total"


def generate(rng, params):
    samples = []
    for host in range(10):
        reboot, outage, moved = (int(rng.integers(low, low + 8)) for low in (5, 16, 33))
        series = [(SENT, "eth0"), (SENT, "lo"), (RECEIVED, "eth0")] + [(SENT, "eth1")] * (host % 3 == 0)
        for metric, device in series:
            counter = int(rng.integers(10**10, 10**12))
            for step in range(48):
                counter = (0 if step == reboot and host % 2 else counter) + int(rng.integers(10**6, 10**8 * (host + 1)))
                if outage <= step < outage + host % 4:
                    continue
                port = 9101 if step >= moved and host % 4 == 1 else 9100
                stale = step == 30 and host % 2 == 0
                for replica in [["a"], ["b"], ["a", "b"]][min(int(rng.integers(4)), 2)]:
                    labels = {"instance": f"edge-{host:02}:{port}", "device": device, "replica": replica}
                    at = START_MS + step * 600_000 + (host % 3) * 250
                    samples.append((metric, labels, at, "NaN" if stale else str(counter)))
    return {
        "ods.metric_sample": pd.DataFrame(samples, columns=["metric", "labels", "ts_ms", "value"]),
        "dim.host_rack": pd.DataFrame(
            {"host": [f"edge-{i:02}" for i in range(10)], "rack": rng.choice(["r1", "r2"], 10)}
        ),
    }
