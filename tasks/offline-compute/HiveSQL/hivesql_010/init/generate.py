"""A file listing of the warehouse, with markers, staging folders and a copy in the trash."""

import pandas as pd

MB = 1024 * 1024
DATABASES = ["trade", "log", "risk", "lake"]
TABLES = ["order_di", "click_hi", "user_df", "coupon_di", "refund_di", "device_df"]
EXEMPT = [("lake", "*", "湖表自带合并"), ("log", "click_hi", "实时写入中")]


def generate(rng, params):
    entries = []
    for n in range(24):
        root = f"/warehouse/{DATABASES[n // 6]}.db/{TABLES[n % 6]}"
        layouts = [[""], [f"/dt=2024050{d}" for d in range(1, 6)], [f"/dt=20240501/hr={h:02d}" for h in range(4)]]
        for k, partition in enumerate(layouts[n % 3]):
            folder = root + partition
            sizes = [int(rng.lognormal(2.3, 1.4) * MB) for _ in range(int(rng.integers(6, 24)))] + [32 * MB]
            if k == 2:
                sizes = [0, 0, 0] if n % 2 else [int(rng.integers(600, 900)) * MB for _ in range(2)]
            entries.append((folder, "drwxr-xr-x", 0, 0))
            entries += [(f"{folder}/part-{i:05d}.orc", "-rw-r--r--", 3, size) for i, size in enumerate(sizes)]
            entries.append((f"{folder}/_SUCCESS", "-rw-r--r--", 3, 0))
        for i in range(n % 5):
            entries.append((f"{root}/.hive-staging_{n}/part-{i:05d}.orc", "-rw-r--r--", 3, MB))
            entries.append((f"/user/etl/.Trash/Current{root}/part-{i:05d}.orc", "-rw-r--r--", 3, MB))
    return {
        "ods.hdfs_fsimage": pd.DataFrame(entries, columns=["path", "permission", "replication", "file_size"]),
        "dim.compaction_exempt": pd.DataFrame(EXEMPT, columns=["db_name", "table_name", "reason"]),
        "dim.hdfs_quota": pd.DataFrame({"db_name": DATABASES, "name_quota": 500000}),
    }
