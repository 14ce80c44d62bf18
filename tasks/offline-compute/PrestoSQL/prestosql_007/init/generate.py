from datetime import datetime, timedelta

import numpy as np
import pandas as pd

COLLECTORS = [("snmp", 1, "UTC", "字节/5分钟", "区间终点"), ("sflow", 2, "Asia/Shanghai", "kbps", "区间起点")]
PORTS = [(1, "20G", None), (2, "10G", 1), (3, "10G", 1), (4, "10G", None), (5, "2500M", None), (6, "10G", None)]
DAYS = 33
RENUMBERED, NEW_ID, NEW_FROM = 5, 27, 21  # from that day of uploads on, snmp knows the port by another id


def traffic(rng, origin):
    """Uploads from the Beijing time `origin` on."""
    clock = np.arange(DAYS * 288) / 288 * 2 * np.pi
    kbps = {}
    for port in range(2, 7):
        wave = 1.2 + np.sin(clock + port * 1.3 + np.array([[0], [2.0]]))
        level = rng.uniform(0.8, 1, (2, DAYS)).repeat(288, axis=1) * (6e5 if port == 5 else 2.6e6)
        kbps[port] = (wave * level * rng.uniform(0.6, 1.3, wave.shape)).astype("int64")
    kbps[1] = kbps[2] + kbps[3]
    rows = []

    def upload(port, collector, slot, values, delay):
        start = origin + timedelta(minutes=5 * slot)
        stamp = start - timedelta(hours=7, minutes=55) if collector == "snmp" else start
        if (port, collector) == (RENUMBERED, "snmp") and slot >= NEW_FROM * 288:
            port = NEW_ID
        rows.append((port, collector, stamp, *values.tolist(), start + timedelta(hours=delay)))

    for port, series in kbps.items():
        for day in range(DAYS):
            slot = day * 288
            true = series[:, slot : slot + 288]
            octets = true * 37500
            octets[0, rng.integers(288, size=3)] = 2**52  # a counter wrapped
            octets[:, rng.integers(288, size=3)] = -1
            if day % 4 == 1:
                octets[1, 100:220] = -1
            if port == 5:
                octets[1, rng.integers(288)] = 4_000_000 * 37500
            if day % 11 != port:
                upload(port, "snmp", slot, octets, 25)
            if day % 6 == 2:
                again = true[:, 60:200] * 11 // 10 * 37500
                again[:, 50:70] = -1
                upload(port, "snmp", slot + 60, again, 50)
            if day % 4 == 1 or day == port:
                upload(port, "sflow", slot, true * 107 // 100, 60)
    return pd.DataFrame(rows, columns=["port_id", "collector", "first_stamp", "in_values", "out_values", "uploaded_at"])


def generate(rng, params):
    first = datetime.fromisoformat(params["month"] + "-01")

    def at(day):
        return None if day is None else first + timedelta(days=day)

    terms = [
        ("月95", -90, None, 2000), ("闲时半价95", -40, 17, 500), ("日峰月均", 9, 200, 300), ("月95", 18, None, 9000),
        ("日峰月均", -60, 8, 100), ("月95", -300, None, 100), ("月95", -200, -1, 100), ("闲时半价95", 20, None, 200),
        ("月95", 40, None, 100), ("月95", 0, 0, 50), ("日峰月均", 3, 15, 100),
    ]  # fmt: skip
    contracts = []
    for contract, (method, start, end, commit) in enumerate(terms, 101):
        price = int(rng.integers(1500, 2500))
        tiers = {1000: price - 300, 0: price, 5000: price - 700} if contract % 3 else {0: price}
        contracts.append((contract, method, at(start).date(), None if end is None else at(end).date(), commit, tiers))
    bindings = [
        (101, 1, -90, 12.5), (101, 2, -90, None), (101, 3, -90, None), (101, 4, 18.25, None), (102, 4, -40, 10),
        (102, 4, 4, 18), (103, 5, 11.5, None), (104, 6, 20, None), (105, 5, -60, None), (105, 6, 3.5, 9),
        (106, 6, 9, 19), (107, 6, -200, 0), (110, 6, 0, 2),
        (111, 4, 5, 8), (111, 6, 10.5, 15),  # shared with a contract that is bound twice, and with an invoiced one
        (103, NEW_ID, 25, None),
    ]  # fmt: skip
    spare = [(port, "10G", None) for port in range(7, NEW_ID)]
    ports = []
    for port, speed, lag in PORTS + spare:
        name = "ae0" if port == 1 else f"xe-0/0/{port % 16}"
        ports.append((port, "亦庄-SW1" if port < 17 else "廊坊-SW1", name, speed, lag, at(-400).date()))
    ports.append((NEW_ID, *ports[RENUMBERED - 1][1:5], at(NEW_FROM - 1).date()))
    bills = [
        (contract, 28, int(rng.integers(900, 9000)), int(rng.integers(10**6, 10**7)), status, f"{at(day):%Y-%m}")
        for day, status, ids in [(-1, "已开票", (101, 102, 107)), (-1, "待确认", (105,)), (0, "已开票", (106,)),
                                 (0, "待确认", (101, 107)), (0, "有争议", (102,)), (35, "待确认", (101,))]
        for contract in ids
    ]  # fmt: skip
    return {
        "ods.port_traffic": traffic(rng, first - timedelta(hours=16)),
        "dim.collector": pd.DataFrame(COLLECTORS, columns=["collector", "priority", "time_zone", "unit", "stamp_at"]),
        "dim.port": pd.DataFrame(
            ports, columns=["port_id", "device", "if_name", "speed", "lag_port_id", "numbered_on"]
        ),
        "dim.port_binding": pd.DataFrame(
            [(c, p, at(a), at(b)) for c, p, a, b in bindings],
            columns=["contract_id", "port_id", "bound_at", "unbound_at"],
        ),
        "dim.contract": pd.DataFrame(
            contracts, columns=["contract_id", "method", "first_day", "last_day", "commit_mbps", "tiers"]
        ),
        "dim.rack": pd.DataFrame({"rack_id": [1, 2], "room": ["亦庄", "廊坊"]}),
        "ads.bandwidth_bill": pd.DataFrame(
            bills, columns=["contract_id", "service_days", "measured_mbps", "amount_fen", "status", "month"]
        ),
    }
