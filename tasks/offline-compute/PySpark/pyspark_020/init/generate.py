from datetime import datetime, timedelta

import pandas as pd

GLOBAL = {
    "vm.swappiness": "10",
    "net.core.somaxconn": "4096",
    "net.ipv4.tcp_rmem": "4096 87380  6291456",
    "fs.file-max": "1000000",
    "transparent_hugepage": "madvise",
}
ROLES = {
    "数据库": {"vm.swappiness": "1", "transparent_hugepage": "never"},
    "网关": {"net.core.somaxconn": "65535", "net.ipv4.ip_local_port_range": "1024 65000"},
    "离线计算": {"vm.swappiness": "*"},
}


def generate(rng, params):
    hosts, scans = [], []
    baselines = [("全局", None, GLOBAL)] + [("角色", role, settings) for role, settings in ROLES.items()]
    for i in range(130):
        host, role = f"bj-{i:03}", [*ROLES, "应用", "应用"][i % 5]
        hosts.append((host, role, "在线" if i % 11 else str(rng.choice(["已下线", "维修中"]))))
        own = {0: {"fs.file-max": "*"}, 1: {"vm.swappiness": "30"}}.get(i % 13, {})
        if own:
            baselines.append(("主机", host, own))
        for day in range(3):
            settings = {"kernel.hostname": host}
            for param, value in (GLOBAL | ROLES.get(role, {}) | own).items():
                roll = rng.random()
                if roll > 0.04:
                    changed = str(rng.choice(["0", "128", "Never"]))
                    settings[param] = (
                        changed if roll < 0.11 or value == "*" else "\t".join(value.split()) + " \t"[: i % 3]
                    )
            failed = i % 31 == 5 or (day == 2 and i % 7 == 0)
            at = datetime(2024, 12, 2 + day, 3) + timedelta(seconds=int(rng.integers(3600)))
            scans.append((host, at, 124 if failed else 0, {"kernel.hostname": host} if failed else settings))
    return {
        "dim.cmdb_host": pd.DataFrame(hosts, columns=["host", "role", "status"]),
        "dim.config_baseline": pd.DataFrame(baselines, columns=["layer", "target", "settings"]),
        "ods.config_scan": pd.DataFrame(scans, columns=["host", "scanned_at", "exit_code", "settings"]),
        "ods.change_ticket": pd.DataFrame(
            [(1, "bj-004", "扩容内存"), (2, "bj-017", "升级内核")], columns=["ticket_id", "host", "summary"]
        ),
    }
