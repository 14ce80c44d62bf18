from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 1, 23, 10, 0)
CLUSTERS = ["华东-交易", "华东-搜索", "华北-离线", "边缘-成都"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows, hosts = [], []
    for n in range(22):
        host, cluster = f"h{n:02d}", CLUSTERS[n % 4]
        cores = [8, 32, 96][n % 3]
        hosts.append((host, cluster, cores, n != 20))
        if n % 5 == 1:
            hosts.append((host, CLUSTERS[(n + 1) % 4], cores // 2, False))
        level = rng.uniform(10, 30) if cores == 8 else rng.uniform(40, 80)
        for k, second in enumerate(range(n, 3000, 30 if n % 2 else 60)):
            percent = round(float(min(99, max(1, rng.normal(level, 12)))), 1)
            ratio = n % 3 == 1 and second > n * 60
            value = -1.0 if (k + n) % 23 == 0 else round(percent / 100, 3) if ratio else percent
            delay = int(rng.integers(0, 4))
            if cluster.startswith("边缘"):
                delay = 520 if k % 13 == 0 else 330 if 900 <= second < 1200 else 240 - second % 240 + 20
            sample = {
                "host_id": host,
                "cpu_value": value,
                "cpu_unit": "ratio" if ratio else "percent",
                "sample_time": START + timedelta(seconds=second),
            }
            rows += [{**sample, "arrives": second + delay + 8 * again} for again in range(3 if k % 9 == 4 else 1)]
    return {
        "ods_host_cpu": in_arrival_order(rows),
        "dim_host": pd.DataFrame(hosts, columns=["host_id", "cluster_name", "cores", "is_current"]),
        "dim_cluster_owner": pd.DataFrame({"cluster_name": CLUSTERS, "owner_team": ["交易", "搜索", "数据", "音视频"]}),
    }
