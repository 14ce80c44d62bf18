from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 10, 1)
PROXIES = [("10.8.0.0/14", "负载均衡"), ("172.16.4.0/22", "应用防火墙"), ("172.16.5.0/24", "应用防火墙灰度")]
NETS = ["192.0.2", "198.51.100", "203.0.113"]


def generate(rng, params):
    intel, attempts = [], []

    def attempt(ip, at):
        forged = [f"{rng.choice(NETS)}.{rng.integers(256)}"] if rng.random() < 0.2 else []
        hops = [f"172.16.{rng.integers(4, 8)}.9", f"10.{rng.integers(8, 12)}.0.3"][int(rng.integers(3)) :]
        *header, peer = [*forged, ip, *hops]
        result = str(rng.choice(["成功", "密码错误", "密码错误", "二次验证失败"]))
        account = f"u{int(40 * rng.random() ** 2):03}"
        attempts.append(
            (len(attempts) + 1, account, at, peer, str(rng.choice([",", ", "])).join(header) or None, result)
        )

    for net in NETS:
        change = START + timedelta(days=int(rng.integers(3, 8)))
        intel += [
            (f"{net}.0/25", "机房出口", START - timedelta(days=60), None),
            (f"{net}.64/27", "撞库", START, change),
            (f"{net}.80/29", "误报豁免", START + timedelta(days=1), None),
            (f"{net}.192/28", "匿名代理", START, None),
            (f"{net}.192/28", "僵尸网络", change, None),
            (f"{net}.83", "木马回连", START - timedelta(days=9), None),
        ]
        for host in (63, 64, 81, 83, 95, 96, 127, 128, 200):
            attempt(f"{net}.{host}", change)
            attempt(f"{net}.{host}", change - timedelta(seconds=1))
    for _ in range(900):
        ip = f"{rng.choice(NETS)}.{rng.integers(50, 215)}" if rng.random() < 0.95 else "10.9.1.1"
        attempt(ip, START + timedelta(seconds=int(rng.integers(864000))))

    return {
        "ods.login_attempt": pd.DataFrame(
            attempts, columns=["attempt_id", "account", "attempted_at", "peer_ip", "forwarded_for", "result"]
        ),
        "dim.trusted_proxy": pd.DataFrame(PROXIES, columns=["cidr", "purpose"]),
        "dim.threat_intel": pd.DataFrame(intel, columns=["cidr", "label", "valid_from", "valid_to"]),
        "dim.account_profile": pd.DataFrame(
            {"account": [f"u{i:03}" for i in range(40)], "department": rng.choice(["研发", "财务", "客服"], 40)}
        ),
    }
