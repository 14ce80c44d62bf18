"""Works out every answer in advance, so that a request reads one small Parquet page.

The plane of periods (first day, last day) is cut into cells, and each merchant and cell is one bit-packed row.
A row lists accounts, each with its corners. A corner is a period, and gives the account's counts for every
period that contains it. The last corner that fits wins.
"""

# ruff: noqa: E402

from itertools import pairwise

import numpy as np
import pandas as pd
from pyspark.sql import SparkSession

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
# How many first days a cell has, and where the last days are cut, counted from its earliest first day.
GRIDS = {8: (6, 20, 36, 52), 10: (6, 18, 31, 54), 16: (6, 22, 38, 60)}
FILES = 127
ONE = 65537  # One device and one customer, as devices << 16 | customers.
INPUTS = {
    "logins": "device_id account_id day second_of_day",
    "accounts": "account_id",
    "payments": "status merchant_id account_id day",
}


def configure(prefix, settings):
    for name, value in settings.items():
        spark.conf.set(prefix + name, str(value))


def size(*tables):
    files = "SELECT DISTINCT _metadata.file_name, _metadata.file_size FROM risk."
    return sum(row[1] for table in tables for row in spark.sql(files + table).collect())


def calendar(rows, keys):
    """The distinct keys, and each one's days. The last row is empty."""
    distinct = rows[keys].drop_duplicates().sort_values(keys).reset_index(drop=True)
    days = np.zeros((len(distinct) + 1, 260), bool)
    days[rows.groupby(keys).ngroup().values, rows.t.values] = True
    return distinct, days


def changes(*columns):
    return np.r_[True, np.any([c[1:] != c[:-1] for c in columns], 0)]


def code(value):
    if value in (0, ONE):
        return "0" if value else "10"
    return "1" * ((value >> 16) + 1) + "0" + "1" * ((value & 65535) - 1) + "0"


def cell(start, step, low, high):
    """Each merchant with its row. Periods are numbered so that one comes after all that it contains."""
    periods = np.arange(step * (high - low))
    first, last = step - 1 - periods % step, low + periods // step
    possible = (last - first < 45) & (start + last < 180)
    asked = possible & (last - first >= 6)

    def within(days):
        sums = np.zeros((high + 1, len(days)), np.int8)
        for i, day in enumerate(np.ascontiguousarray(days[:, start : start + high].T)):
            sums[i + 1] = sums[i] + day
        return np.ascontiguousarray((sums[last + 1] > sums[first]).T)

    used = within(use_days[:-1])
    private = np.add.reduceat(used, np.flatnonzero(new_device), dtype=np.int32) <= 12
    used = np.packbits(used & private[np.cumsum(new_device) - 1] & possible, axis=1)
    paid = np.packbits(within(pay_days), axis=1)
    i = np.flatnonzero(used.any(1)[c_use] & paid.any(1)[c_pay])
    holds = used[a_use[i]] & used[c_use[i]] & paid[c_pay[i]] & ~paid[a_pay[i]]
    keep = (holds & np.packbits(asked)).any(1)
    i, holds = i[keep], holds[keep]
    if not len(i):
        return
    heads = changes(merchant[i], account[i])
    group = np.cumsum(heads) - 1

    def distinct(key):
        order = np.lexsort((key, group))
        at = np.flatnonzero(changes(group[order], key[order]))
        found = np.unpackbits(np.bitwise_or.reduceat(holds[order], at), axis=1)[:, : len(periods)]
        owner = group[order][at]
        new = changes(owner)
        counts = found[new].astype(np.int32)
        np.add.at(counts, owner[~new], found[~new].astype(np.int32))
        return counts

    want = np.ascontiguousarray((distinct(device[i]) << 16 | distinct(customer[i])).T)
    base = want[0] == ONE
    have = np.tile(base.astype(np.int32) * ONE, (len(periods), 1))
    codes = ["1" if bit else "0" for bit in base]
    width = (len(periods) - 1).bit_length()
    # First the corners that raise a count, and then those that put the rest right.
    for chosen, differs in ((possible, np.greater), (asked, np.not_equal)):
        for p in periods[chosen]:
            wrong = np.flatnonzero(differs(want[p], have[p]))
            have[np.ix_((first <= first[p]) & (last >= last[p]), wrong)] = want[p, wrong]
            corner = f"1{p:0{width}b}"
            for n, value in zip(wrong.tolist(), want[p, wrong].tolist(), strict=True):
                codes[n] += corner + code(value)
    # The gaps between accounts are in a Rice code with k low bits.
    merchants, accounts = merchant[i][heads], account[i][heads]
    for a, b in pairwise([*np.flatnonzero(changes(merchants)), len(merchants)]):
        gaps = np.diff(accounts[a:b], prepend=0)
        k = 1 + int(np.argmin([(gaps >> k).sum() + k * len(gaps) for k in range(1, 31)]))
        entries = zip(gaps.tolist(), codes[a:b], strict=True)
        bits = "".join("1" * (gap >> k) + bin(gap % (1 << k) | 2 << k)[3:] + rest + "0" for gap, rest in entries)
        bits += "1" * (-len(bits) % 8)
        yield int(merchants[a]), bytes([k]) + int(bits, 2).to_bytes(len(bits) // 8, "big")


configure("spark.sql.", {"codegen.wholeStage": "true", "codegen.factoryMode": "FALLBACK"})
spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", "true")
FACTS = "account_id a, datediff(day, DATE '2024-01-01') t FROM risk."
logins = spark.sql(f"SELECT device_id d, {FACTS}logins WHERE outcome = 'success'").toPandas()
payments = spark.sql(f"SELECT merchant_id m, {FACTS}payments WHERE status = 'captured'").toPandas()

# Drop the devices that have one user, or are public in every week.
logins["d"], ids = pd.factorize(logins.d, sort=True)
users = logins.groupby("d").a.transform("nunique")
busy = logins[users > 12]
weeks = (busy[busy.t.between(t, t + 6)].drop_duplicates(["d", "a"]).d for t in range(174))
public = np.all([np.bincount(week, minlength=len(ids)) > 12 for week in weeks], 0)
uses, use_days = calendar(logins[(users > 1) & ~public[logins.d.values]], ["d", "a"])
pays, pay_days = calendar(payments, ["m", "a"])
new_device = changes(uses.d.values)

# A link is a merchant m, a customer c, a device d and another account a, with their rows in the calendars.
uses["u"], pays["p"] = uses.index, pays.index
links = pays.merge(uses, on="a").rename(columns={"a": "c", "u": "cu", "p": "cp"}).merge(uses, on="d")
links = links[links.a != links.c].merge(pays, on=["m", "a"], how="left").fillna({"p": len(pays)})
links = links.astype("int64").sort_values(["m", "a", "d"])
merchant, account, device, customer = (links[name].values for name in "madc")
a_use, a_pay, c_use, c_pay = (links[name].values for name in ("u", "p", "cu", "cp"))

# Make room by storing the inputs sorted and tightly compressed.
room = size(*INPUTS) + 2470000
spark.conf.set("spark.sql.parquet.compression.codec", "zstd")
configure("parquet.", {"compression.codec.zstd.level": 15, "writer.version": "v2", "page.row.count.limit": 200000})
configure("parquet.enable.dictionary", {"": "false", "#outcome": "true", "#status": "true"})
for table, order in INPUTS.items():
    spark.table(f"risk.{table}").write.mode("overwrite").saveAsTable("risk.tmp")
    ordered = spark.table("risk.tmp").coalesce(1).sortWithinPartitions(*order.split())
    ordered.write.insertInto(f"risk.{table}", overwrite=True)
    spark.sql("DROP TABLE risk.tmp")
room -= size(*INPUTS)

# Each row gets a page of its own, which the page index finds by its first byte.
spark.conf.set("spark.sql.parquet.compression.codec", "uncompressed")
configure("parquet.", {"writer.version": "v1", "block.size": 18000, "writer.max-padding": 0})
configure("parquet.", {"columnindex.truncate.length": 1, "statistics.truncate.length": 1})
configure("parquet.page.", {"row.count.limit": 1, "write-checksum.enabled": "false"})
configure("parquet.page.size.row.check.", {"min": 1, "max": 1})
for step, cuts in GRIDS.items():  # The finest grid that fits is kept.
    cells = [(start, step, *ends) for start in range(0, 174, step) for ends in pairwise(cuts)]
    rows = []
    for n, bounds in enumerate(cells):
        for m, row in cell(*bounds):
            tag, file = divmod(m * len(cells) + n, FILES)
            rows.append((file, bytes([tag % 126 * 2]) + m.to_bytes(4, "big") + row))
    # Padding to equal numbers of rows makes the files end in the right places.
    counts = np.bincount([row[0] for row in rows], minlength=FILES)
    rows += [(file, b"\xfe") for file in range(FILES) for _ in range(counts.max() - counts[file])]
    spark.conf.set("spark.sql.files.maxRecordsPerFile", str(counts.max()))
    pages = spark.createDataFrame(pd.DataFrame(rows, columns=["f", "b"]), "f int, b binary").coalesce(1)
    pages.sortWithinPartitions("f", "b").select("b").write.format("parquet").saveAsTable(f"risk.x{step}")
    if size(f"x{step}") <= room:
        break
    spark.sql(f"DROP TABLE risk.x{step}")

# @workload
import argparse
from datetime import date

from pyspark.sql import SparkSession

parser = argparse.ArgumentParser()
parser.add_argument("--merchant_id", type=int)
for name in ("from_day", "to_day"):
    parser.add_argument(f"--{name}", type=lambda text: (date.fromisoformat(text) - date(2024, 1, 1)).days)
request = parser.parse_args()

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.conf.set("spark.sql.parquet.enableVectorizedReader", "false")
GRIDS = {8: (6, 20, 36, 52), 10: (6, 18, 31, 54), 16: (6, 22, 38, 60)}
step = next(step for step in GRIDS if spark.catalog.tableExists(f"risk.x{step}"))
cuts = GRIDS[step]
block, first = divmod(request.from_day, step)
last = request.to_day - block * step
part = sum(last >= cut for cut in cuts[1:])
width = (step * (cuts[part + 1] - cuts[part]) - 1).bit_length()
tag, file = divmod((request.merchant_id * -(-174 // step) + block) * 3 + part, 127)
tag = tag % 126 * 2

# An entry e is a gap, a bit for the value without corners, the corners c, and a 0. The value '10' is no link.
corner = f"1[01]{{{width}}}(?:0|10|11+01*0)"
k = "int(conv(hex(substr(b, 6, 1)), 16, 10))"
bits = "array_join(transform(sequence(7, length(b)), i -> lpad(conv(hex(substr(b, i, 1)), 16, 2), 8, '0')), '')"
period = f"int(conv(substr(c, 2, {width}), 2, 10))"
fits = f"{period} % {step} <= {step - 1 - first} AND {period} DIV {step} <= {last - cuts[part]}"
value = f"""coalesce(substr(try_element_at(
    filter(regexp_extract_all(substr(e, instr(e, '0') + {k} + 2), '{corner}', 0), c -> {fits}), -1), {width + 2}),
  IF(substr(e, instr(e, '0') + {k} + 1, 1) = '1', '0', '10'))"""
spark.sql(f"""INSERT OVERWRITE TABLE risk.linked_accounts
  SELECT inline(transform(filter(aggregate(
    regexp_extract_all({bits}, concat('1*0[01]{{', {k} + 1, '}}(?:{corner})*0'), 0),
    array(named_struct('a', 0, 'v', '10')),
    (s, e) -> concat(s, array(named_struct('a', element_at(s, -1).a + shiftleft(instr(e, '0') - 1, {k})
      + int(conv(substr(e, instr(e, '0') + 1, {k}), 2, 10)), 'v', {value})))),
    y -> y.v != '10'),
    y -> named_struct('account_id', y.a, 'devices', bigint(IF(y.v = '0', 1, instr(y.v, '0') - 2)),
      'customers', bigint(IF(y.v = '0', 1, length(y.v) - instr(y.v, '0'))))))
  FROM risk.x{step} WHERE _metadata.file_name LIKE '%c{file:03d}.parquet'
  AND b >= X'{tag:02x}' AND b < X'{tag + 1:02x}' AND substr(b, 2, 4) = X'{request.merchant_id:08x}'""")
