"""A metastore listing in which some tables stopped loading, or went on writing empty partitions."""

from datetime import date, timedelta

import pandas as pd

POLICIES = [("*", 60, 3, False), ("ods", 30, None, None), ("dwd", None, 5, True), ("fin", -1, None, True)]
DATABASES = ["ods", "dwd", "tmp", "fin"]
OWNERS = ["周敏", "赵磊", "孙倩", "吴昊", "郑楠"]
LAYOUTS = [
    ["dt={0:%Y-%m-%d}"],
    ["ds={0:%Y%m%d}"],
    ["dt={0:%Y%m%d}/hr=1", "dt={0:%Y%m%d}/hr=12"],
    ["region=north/dt={0:%Y-%m-%d}", "region=south/dt={0:%Y-%m-%d}"],
    ["load_dt=2023-12-01/dt={0:%Y-%m-%d}"],
]
OVERRIDES = [
    {},
    {"lifecycle.ttl_days": "14"},
    {"lifecycle.keep_month_end": "false", "dfs.replication": "2"},
    {"lifecycle.ttl_days": "45", "lifecycle.min_days": "0"},
    {},
    {"lifecycle.keep_month_end": "true", "lifecycle.min_days": "10"},
    {"lifecycle.ttl_days": "-1"},
]


def on_disk(tables, partitions):
    """The files of each partition, and the listing, in which a third of the tables have stale sizes."""
    files, listed = [], []
    for k, (n, name, size) in enumerate(partitions):
        folder = f"/warehouse/{tables[n][1]}.db/{tables[n][2]}/{name}"
        pieces = [size // 3, size - size // 3] if k % 4 == 0 else [size]
        unioned = n in (4, 10, 16) and k % 7 == 0  # A UNION ALL writes each branch to a folder of its own.
        for i, piece in enumerate(pieces if size else []):
            files.append((f"{folder}/{f'HIVE_UNION_SUBDIR_{i + 1}/' * unioned}part-{i:05d}", piece))
        listed.append((n, name, 0 if n % 3 == 1 and k % 5 else size))
    return files, listed


def generate(rng, params):
    today = date.fromisoformat(params["bizdate"])

    def ago(days):
        return None if days is None else str(today - timedelta(days=int(days)))

    tables, partitions, holds, reads = [], [], [], []
    for n in range(21):
        kind = "EXTERNAL_TABLE" if n % 8 == 5 else "MANAGED_TABLE"
        owner = "钱进" if n == 6 else OWNERS[n % 5]
        tables.append((n, DATABASES[n % 4], f"topic_{n:02d}_di", kind, owner, {"numBuckets": "-1"} | OVERRIDES[n % 7]))
        stopped = int(rng.integers(64, 75)) if n % 3 == 2 else 0
        for age in range(stopped if n % 2 else 0, 130):
            if age in (14, 30, 45, 60) or (n in (4, 10, 16) and 119 <= age <= 129) or rng.random() < 0.4:
                for k, layout in enumerate(LAYOUTS[n % 5]):
                    empty = age < stopped or age % 9 == 0 or (k == 1 and age % 4 == 0)
                    size = 0 if empty else int(rng.lognormal(20, 1.5))
                    partitions.append((n, layout.format(today - timedelta(days=age)), size))
        if n % 6 == 0:
            partitions += [
                (n, name, 4096) for name in ("dt=__HIVE_DEFAULT_PARTITION__", "dt=latest", "version=20230101")
            ]
        if n % 4 < 2:
            released = [None, 0, -10][n % 3]
            holds.append((n, ago(rng.integers(95, 110)), None if n == 8 else ago(85), ago(released)))
            holds.append((n, ago(100), ago(92), ago(None if n % 5 == 0 else 40)))
        reads += [(n, "svc_scan_dq", ago(1), ago(200), ago(0)), (n, "分析师甲", ago(3), None, None)]
        for age in (-1, 0, 29, 30):
            oldest = int(rng.integers(40, 125))
            reads.append((n, "svc_scanner_app" if n % 2 else "分析师乙", ago(age), ago(oldest), ago(oldest - 5)))
        reads.append((n, "svc_bi", ago(7), *((None, ago(118)) if n % 2 else (ago(38), None))))
    files, partitions = on_disk(tables, partitions)
    for n in (int(n) for n in rng.permutation(21)[:14]):  # The log names the view that a query went through.
        source = f"{tables[n][1]}.{tables[n][2]}"
        for _ in range(1 + n % 2):
            view = len(tables)
            text = {"view.text": f"SELECT * FROM {source}"}
            tables.append((view, "rpt", f"report_{view}", "VIRTUAL_VIEW", OWNERS[view % 5], text))
            source, oldest = f"rpt.report_{view}", int(rng.integers(75, 118))
            reads.append((view, "svc_bi", ago(rng.integers(25)), ago(oldest), ago(oldest - 14)))
    for name, sources in [
        ("orders_all", ["ods.topic_04_di", "ods.topic_16_di"]),
        ("orders_clean", ["rpt.orders_all"]),
        ("orders_wide", ["tmp.topic_10_di", "rpt.orders_clean"]),
        ("orders_board", ["rpt.orders_wide"]),
    ]:
        text = {"view.text": " UNION ALL ".join(f"SELECT * FROM {source}" for source in sources)}
        tables.append((len(tables), "rpt", name, "VIRTUAL_VIEW", OWNERS[len(tables) % 5], text))
    reads.append((len(tables) - 1, "svc_bi", ago(rng.integers(25)), ago(129), ago(126)))
    return {
        "ods.fsimage_file": pd.DataFrame(files, columns=["path", "file_size"]),
        "ods.meta_table": pd.DataFrame(
            tables, columns=["table_id", "db_name", "table_name", "table_type", "owner", "params"]
        ),
        "ods.meta_partition": pd.DataFrame(partitions, columns=["table_id", "part_name", "total_size"]),
        "dim.db_lifecycle": pd.DataFrame(POLICIES, columns=["db_name", "ttl_days", "min_days", "keep_month_end"]),
        "dim.legal_hold": pd.DataFrame(holds, columns=["table_id", "from_date", "to_date", "released_on"]),
        "dwd.table_read_log": pd.DataFrame(
            reads, columns=["table_id", "account", "query_date", "read_from", "read_to"]
        ),
    }
