"""Seeded tables for the conformance suite: numbers of every size, and one table in every form of file."""

import csv
import datetime as dt
import gzip
import io
import json
import random
from decimal import Context, Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

EXACT = Context(prec=200)
INTEGERS = {"SMALLINT": 2**15, "INT": 2**31, "BIGINT": 2**63}


class NumberType:
    def __init__(self, spelling, limit, scale=0):
        self.spelling, self.limit, self.unit = spelling, limit, Decimal(1).scaleb(-scale)

    def holds(self, value):
        return value.copy_abs() < self.limit and not EXACT.remainder(value, self.unit)

    def neighbour(self, value):
        """One unit nearer to zero, which the type holds too."""
        return EXACT.subtract(value, self.unit.copy_sign(value))


def number_types(digits):
    """Integers, and decimals of up to so many digits."""
    shapes = {(9, 2), (min(digits, 18), 1), (min(digits, 38), 2), (digits, 0), (digits, 2)}
    decimals = [NumberType(f"DECIMAL({p}, {s})", 10 ** (p - s), s) for p, s in sorted(shapes)]
    return [NumberType(name, limit) for name, limit in INTEGERS.items()] + decimals


def numbers(types, seed):
    """At every magnitude, with none to two decimals, and each type's largest value."""
    rng = random.Random(seed)
    most = max(len(str(kind.limit)) for kind in types)
    found = [
        Decimal(rng.choice((-1, 1)) * rng.randrange(10 ** (digits - 1), 10**digits)).scaleb(-scale, EXACT)
        for digits in range(1, most + 2)
        for scale in (0, 1, 2)
    ]
    found += [Decimal(2**53 + 1), *(kind.neighbour(Decimal(kind.limit)) for kind in types)]
    return [value for value in found if any(kind.holds(value) for kind in types)]


def number_table(types, values, wrong=False):
    """A row for each value, as text. It stands in the column of each type that holds it."""
    columns = {
        f"c{place}": [f"{kind.neighbour(v) if wrong else v:f}" if kind.holds(v) else None for v in values]
        for place, kind in enumerate(types)
    }
    return pa.table({"id": range(len(values)), **columns})


def records(seed, count=12):
    """Rows of id, name, born, seen, amount and raw. Times are whole milliseconds, which every engine holds."""
    rng = random.Random(seed)
    days = [dt.date(1, 1, 1), dt.date(1582, 10, 10), dt.date(1677, 1, 1), dt.date(9999, 12, 31)]
    times = [dt.datetime(1000, 1, 2), dt.datetime(1969, 12, 31, 23, 59, 59, 999000), dt.datetime(9999, 12, 30, 1, 2)]
    amounts = [10**38 - 1, 1 - 10**38, 1]
    while len(days) < count:
        days.append(dt.date.fromordinal(rng.randrange(1, 3_652_000)))
    while len(times) < count:
        times.append(dt.datetime(1000, 1, 2) + dt.timedelta(milliseconds=rng.randrange(8990 * 365 * 86_400_000)))
    while len(amounts) < count:
        amounts.append(rng.randrange(-(10**38) + 1, 10**38))

    def text():
        return "".join(chr(rng.randrange(0x4E00, 0x9FA5)) for _ in range(4)) + rng.choice(["，𠀀", ', "x"', "\\n'"])

    rows = [
        (number, text(), day, time, Decimal(amount).scaleb(-10, EXACT), text().encode())
        for number, (day, time, amount) in enumerate(zip(days, times, amounts, strict=True))
    ]
    return [*rows, (count, None, None, None, None, None)]


def write_forms(folder, rows, seed):
    """Write the rows in every form of file. Returns, for each path, the rows that it holds."""
    rng = random.Random(seed)
    names = ["id", "name", "born", "seen", "amount", "raw"]

    def spelled(value):
        if isinstance(value, dt.datetime):
            zone = dt.timezone(dt.timedelta(minutes=rng.choice((0, -480, 345, 540))))
            return value.replace(tzinfo=dt.UTC).astimezone(zone).isoformat(rng.choice("T "))
        if isinstance(value, bytes):
            return value.decode()
        return f"{value:f}" if isinstance(value, Decimal) else None if value is None else str(value)

    texts = [list(map(spelled, row)) for row in rows]

    def delimited(part, delimiter=","):
        csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows([names, *part])
        return out.getvalue().encode()

    def parquet(table, **options):
        pq.write_table(table, out := io.BytesIO(), **options)
        return out.getvalue()

    objects = [json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False) for row in texts]
    # As JSON numbers, whose digits a float would lose.
    objects = [one.replace(f'"{row[4]}"', str(row[4])) for one, row in zip(objects, texts, strict=True)]
    book = openpyxl.Workbook()
    for row in [names, *texts]:
        book.active.append(row)
    book.save(workbook := io.BytesIO())
    # Only Parquet can hold bytes that are not text.
    raw = [(*row[:5], row[5] and b"\0\xff'\\\r\n" + rng.randbytes(8)) for row in rows]
    types = [pa.int32(), pa.string(), pa.date32(), pa.timestamp("us", "+08:00"), pa.decimal128(38, 10), pa.binary()]
    table = pa.table(list(zip(*raw, strict=True)), schema=pa.schema(zip(names, types, strict=True)))
    as_spark = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    files = {
        "commas.csv": delimited(texts),
        "tabs.tsv.gz": gzip.compress(delimited(texts, "\t")),
        "json_lines.jsonl.zst": pa.compress("\n".join(objects).encode(), "zstd", asbytes=True),
        "one_array.json": f"[{','.join(objects)}]".encode(),
        "workbook.xlsx": workbook.getvalue(),
        "text_parts/part-0.csv": delimited(texts[:5]),
        "text_parts/part-1.csv.gz": gzip.compress(delimited(texts[5:])),
        "from_arrow.parquet": parquet(table),
        "from_spark/_SUCCESS": b"",
        "from_spark/part-00000.snappy.parquet": parquet(table.slice(0, 5), **as_spark),
        "from_spark/part-00001.snappy.parquet": parquet(table.slice(5), **as_spark),
    }
    for number in range(len(rows)):
        files[f"from_hive/id={number}/000000_0"] = parquet(table.slice(number, 1).drop_columns("id"), **as_spark)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return {path: raw if path.name.startswith("from_") else rows for path in sorted(folder.iterdir())}


HARD_TO_HOLD = {
    "micros": pa.array([1_700_000_000_123_456], pa.timestamp("us")),
    "nanos": pa.array([1_700_000_000_123_456_789], pa.timestamp("ns")),
    "far_day": pa.array([3_000_000], pa.date32()),
    "not_a_number": pa.array([float("nan")]),
    "zero_byte": pa.array(["a\0b"]),
    "unsigned_max": pa.array([2**64 - 1], pa.uint64()),
    "long_decimal": pa.array([Decimal("1" * 48 + ".25")], pa.decimal256(50, 2)),
}
