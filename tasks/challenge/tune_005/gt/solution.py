"""Keeps only devices that can link, with days as bits. A request reads its city's file and its merchant's."""

# ruff: noqa: E402

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
database = spark.conf.get("spark.sql.warehouse.dir").removeprefix("file:") + "/risk.db"
MASKS = [f"m{n}" for n in range(12)]


def facts(table, key, column, wanted):
    rows = pq.read_table(f"{database}/{table}", columns=[key, "account_id", "day"], filters=[(column, "=", wanted)])
    day = rows["day"].cast(pa.int32()).to_numpy() - np.datetime64("2024-01-01").astype(int)
    return pd.DataFrame({key: rows[key], "account": rows["account_id"], "day": day}).drop_duplicates()


def with_masks(rows, key):
    """One row for each account of a key, with a column of bits for every 15 days."""
    groups = rows.groupby([key, "account"])
    pairs = groups.size().index.to_frame(index=False)
    bits, day = np.zeros((len(pairs), len(MASKS)), np.int32), rows.day.to_numpy(np.int32)
    np.bitwise_or.at(bits, (groups.ngroup().to_numpy(), day // 15), 1 << day % 15)
    return pd.concat([pairs, pd.DataFrame(bits, columns=MASKS)], axis=1)


def usual_city(rows, key):
    counts = rows.assign(city=rows.account.map(cities)).groupby([key, "city"]).size().sort_values(kind="stable")
    return counts.reset_index().groupby(key).city.last().astype(int)


def write(name, rows):
    rows = rows.sort_values(["device", "account"])
    columns = {column: pa.array(rows[column], pa.int32()) for column in ("device", "account")}
    columns |= {column: pa.array(rows[column].to_numpy(), mask=rows[column].to_numpy() == 0) for column in MASKS}
    pq.write_table(
        pa.table(columns),
        f"{database}/graph/{name}.parquet",
        compression="zstd",
        compression_level=9,
        use_dictionary=MASKS,
        column_encoding=dict.fromkeys(["device", "account"], "DELTA_BINARY_PACKED"),
        write_statistics=False,
        store_schema=False,
    )


def numbered(rows):
    """In the order of their lowest accounts, so that the differences between accounts are small."""
    lowest = rows.groupby("device_id").account.min().sort_values(kind="stable")
    return rows.device_id.map(pd.Series(range(1, len(lowest) + 1), lowest.index))


cities = pq.read_table(f"{database}/accounts").to_pandas().set_index("account_id").city_id
logins = facts("logins", "device_id", "outcome", "success")
# Account 0 stands for a crowd: any period with such a day makes the device public.
logins.loc[logins.groupby(["device_id", "day"]).account.transform("size") > 12, "account"] = 0
uses = with_masks(logins, "device_id")
uses = uses[(uses.account > 0).groupby(uses.device_id).transform("sum") > 1]
uses = uses.assign(city=uses.device_id.map(usual_city(uses, "device_id")))
paid = with_masks(facts("payments", "merchant_id", "status", "captured"), "merchant_id")
homes = usual_city(paid, "merchant_id")

spark.sql(f"CREATE TABLE risk.graph (device INT, account INT, {' INT, '.join(MASKS)} INT) USING parquet")
for city in cities.unique():
    local = uses[uses.city == city]
    write(f"city_{city}", local.assign(device=numbered(local)))
# Payments are rows of device 0. A merchant's file also has a copy of its customers' devices in other cities.
for merchant, customers in paid.groupby("merchant_id"):
    reached = uses[uses.account.isin(customers.account) & (uses.city != homes[merchant])]
    away = uses[uses.device_id.isin(reached.device_id)]
    rows = pd.concat([customers.assign(device=0), away.assign(device=-numbered(away))])
    write(f"merchant_{merchant}_city_{homes[merchant]}", rows)

# @workload
import argparse
import glob
from datetime import date

from pyspark.sql import SparkSession

parser = argparse.ArgumentParser()
parser.add_argument("--merchant_id", type=int)
for name in ("from_day", "to_day"):
    parser.add_argument(f"--{name}", type=lambda text: (date.fromisoformat(text) - date(2024, 1, 1)).days)
request = parser.parse_args()

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.parquet.filterPushdown", "false")
period = (1 << request.to_day + 1) - (1 << request.from_day)
active = " OR ".join(f"m{n} & {bits} <> 0" for n in range(12) if (bits := period >> 15 * n & 0x7FFF))
folder = spark.conf.get("spark.sql.warehouse.dir").removeprefix("file:") + "/risk.db/graph"
[own] = glob.glob(f"{folder}/merchant_{request.merchant_id}_*")
files = [own, f"{folder}/city_{own.rpartition('_')[2]}"]
spark.read.schema(spark.table("risk.graph").schema).parquet(*files).createOrReplaceTempView("nearby")

linked = spark.sql(f"""
    WITH facts AS (
      SELECT /*+ COALESCE(1) */ device, account FROM nearby WHERE {active}
    ), flagged AS (
      SELECT *, bool_or(device = 0) OVER (PARTITION BY account) AS is_customer FROM facts
    ), devices AS (
      SELECT collect_list(IF(is_customer, account, NULL)) AS customers,
             collect_list(IF(is_customer, NULL, account)) AS others
      FROM flagged WHERE device <> 0 GROUP BY device
      HAVING count(*) <= 12 AND min(account) > 0 AND bool_or(is_customer)
    )
    SELECT other, count(*), size(array_distinct(flatten(collect_list(customers))))
    FROM devices LATERAL VIEW explode(others) AS other GROUP BY other""")
linked.write.insertInto("risk.linked_accounts", overwrite=True)
