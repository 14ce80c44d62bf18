from datetime import date, datetime, timedelta

import pandas as pd

PACKAGES = ["openssl", "nginx", "glibc", "sudo", "curl", "python"]


def generate(rng, params):
    advisories, ranges = [], []
    for number in range(12):
        name, minor = f"ADV-{2400 + number}", int(rng.integers(9, 13))
        advisories.append((name, PACKAGES[number % 6], date(2024, 2, 1) if number == 11 else None))
        ranges += [(name, "1.2", f"1.{minor}.0"), (name, f"2.{rng.integers(3, 9)}.0", None if number % 3 else "2.10.2")]
    scans, found = [], []
    for host in range(80):
        states = ["completed"] * int(rng.integers(1, 4)) + {0: ["aborted"], 1: ["running"]}.get(host % 6, [])
        for turn, state in enumerate(states):
            scans.append(
                (len(scans), host, datetime(2024, 3, 1) + timedelta(days=turn, minutes=int(rng.integers(900))), state)
            )
            for package in PACKAGES[: 6 if state == "completed" else 2]:
                versions = {
                    (int(rng.integers(1, 3)), int(rng.integers(14)), int(rng.integers(3))) for _ in range(1 + host % 2)
                }
                if host % 10 == 2:  # Just the fixed version, written without its last zero.
                    versions = {
                        (
                            1,
                            int(
                                next(r for a, r in zip(advisories, ranges[::2], strict=True) if a[1] == package)[
                                    2
                                ].split(".")[1]
                            ),
                            0,
                        )
                    }
                found += [(scans[-1][0], package, ".".join(map(str, v if v[2] else v[:2]))) for v in sorted(versions)]
    waivers = [("ADV-2403", None)] + [(f"ADV-{2400 + rng.integers(12)}", int(rng.integers(80))) for _ in range(40)]
    return {
        "ods_scan": pd.DataFrame(scans, columns=["scan_id", "host_id", "started_at", "state"]),
        "ods_scan_package": pd.DataFrame(found, columns=["scan_id", "package", "version"]),
        "dim_advisory": pd.DataFrame(advisories, columns=["advisory_id", "package", "withdrawn_on"]),
        "dim_advisory_range": pd.DataFrame(ranges, columns=["advisory_id", "introduced", "fixed"]),
        "ods_waiver": pd.DataFrame(waivers, columns=["advisory_id", "host_id"], dtype=object),
        "dim_host": pd.DataFrame({"host_id": range(80), "rack": [f"r{host // 8}" for host in range(80)]}),
    }
