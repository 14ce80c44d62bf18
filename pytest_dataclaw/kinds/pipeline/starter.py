"""The task that `dce new` writes. Its SQL is the little that every engine's dialect shares."""

from pytest_dataclaw.engines import EngineSpec
from pytest_dataclaw.errors import SetupError

_TASK = """\
---
engine: {engine}
outputs:
  shop_revenue:
    key: [shop_id]
params: {{bizdate: "2024-03-09"}}
replay_params: {{bizdate: "2024-03-12"}}
title: Paid revenue by shop
domain: analytics
difficulty: easy
---
Finance needs each shop's takings for one business day, the parameter `bizdate`.

Fill `shop_revenue` from `orders`, with one row for each shop that has a paid order on that day: `order_count` is the
number of such orders, and `revenue_cents` their sum.
"""

_SCHEMA = """\
CREATE TABLE orders (order_id BIGINT, shop_id BIGINT, status VARCHAR(16), amount_cents BIGINT, order_day VARCHAR(10));
CREATE TABLE shop_revenue (shop_id BIGINT, order_count BIGINT, revenue_cents BIGINT);
"""

_GENERATOR = '''\
from datetime import date, timedelta

import pandas as pd


def generate(rng, params):
    """`rng` is a numpy Generator. Plant each trap by construction, so that every seed has it."""
    day = date.fromisoformat(params["bizdate"])
    rows = []
    for shop_id in range(1, 9):
        for order_day in (day - timedelta(days=1), day):
            for status in ["paid"] * int(rng.integers(2, 12)) + ["cancelled"]:
                rows.append((len(rows) + 1, shop_id, status, int(rng.integers(100, 9000)), order_day.isoformat()))
    return {"orders": pd.DataFrame(rows, columns=["order_id", "shop_id", "status", "amount_cents", "order_day"])}
'''

_ORACLE = '''\
def expected(inputs, params):
    """The same result as the reference, by another route."""
    orders = inputs["orders"]
    paid = orders[(orders["status"] == "paid") & (orders["order_day"] == params["bizdate"])]
    totals = paid.groupby("shop_id")["amount_cents"].agg(order_count="count", revenue_cents="sum")
    return {"shop_revenue": totals.reset_index()}
'''

_SQL = """\
INSERT INTO shop_revenue
SELECT shop_id, COUNT(*) AS order_count, SUM(amount_cents) AS revenue_cents
FROM orders
WHERE status = 'paid' AND order_day = '${bizdate}'
GROUP BY shop_id;
"""

_PYTHON = """\
import argparse

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
parser.add_argument("--bizdate", required=True)
args = parser.parse_args()

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
paid = spark.table("orders").where("status = 'paid'").where(F.col("order_day") == args.bizdate)
totals = paid.groupBy("shop_id").agg(F.count("*").alias("order_count"), F.sum("amount_cents").alias("revenue_cents"))
totals.write.insertInto("shop_revenue", overwrite=True)
"""

_MUTANTS = """\
- name: counts-cancelled-orders
  class: wrong-filter
  why: A cancelled order keeps its amount in the table.
  find: status = 'paid'
  replace: status <> ''
"""


def starter_files(engine: EngineSpec) -> dict[str, str]:
    reference = {"solution.sql": _SQL, "solution.py": _PYTHON}.get(engine.solution)
    if reference is None:
        raise SetupError(f"{engine.label} runs no SQL or PySpark pipeline: choose another engine")
    return {
        "task.md": _TASK.format(engine=engine.name),
        "init/schema.sql": _SCHEMA,
        "init/generate.py": _GENERATOR,
        f"gt/{engine.solution}": reference,
        "gt/oracle.py": _ORACLE,
        "gt/mutants.yaml": _MUTANTS,
    }
