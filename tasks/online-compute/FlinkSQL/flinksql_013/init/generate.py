from datetime import datetime, timedelta

import pandas as pd

START = datetime(2024, 12, 2, 8, 0)
DEVICES = {"sh-core-1": "上海金桥", "sh-edge-2": "上海金桥", "gz-edge-1": "广州南沙", "bj-core-1": "北京亦庄"}
PORTS = ["GE0/1", "GE0/2", "GE0/3"]


def in_arrival_order(rows):
    frame = pd.DataFrame(rows).sort_values("arrives", kind="stable", ignore_index=True)
    return frame.drop(columns="arrives").assign(seq=range(1, len(frame) + 1))


def generate(rng, params):
    rows, ports = [], []
    for d, device in enumerate(DEVICES):
        reboot = int(rng.integers(45, 85)) if d % 2 else None
        for p, port in enumerate(PORTS):
            ports.append((device, port, "内网互联" if (d + p) % 4 == 3 else "专线"))
            modulus = 2**32 if "edge" in device else 2**64
            counter, uptime, before = int(rng.integers(10**9, 4 * 10**9)), int(rng.integers(10**5, 10**6)), 0
            for k in range(120):
                second = k * 60 + int(rng.integers(0, 20)) * (k not in (19, 29))
                counter = (counter + int(rng.uniform(1e6, 9e6) * (second - before))) % modulus
                uptime, before = uptime + second - before, second
                if k == reboot:
                    counter, uptime = int(rng.integers(10**6, 10**8)), int(rng.integers(10, 30))
                # 一个端口正好断了十分钟，另一个断得更久。
                if (d, p) in ((0, 0), (2, 0)) and 20 <= k < 29 + 2 * d:
                    continue
                failed = k % 17 == 6 + p
                rows.append(
                    {
                        "device_name": device,
                        "port_name": port,
                        "out_octets": None if failed else counter,
                        "uptime_sec": None if failed else uptime,
                        "poll_time": START + timedelta(seconds=second),
                        "arrives": second + (240 if k % 30 == 14 and p else int(rng.integers(0, 85))),
                    }
                )
    return {
        "ods_port_counter": in_arrival_order(rows).astype({"out_octets": "Int64", "uptime_sec": "Int64"}),
        "dim_port": pd.DataFrame(ports, columns=["device_name", "port_name", "port_usage"]),
        "dim_device": pd.DataFrame(DEVICES.items(), columns=["device_name", "idc_name"]),
    }
