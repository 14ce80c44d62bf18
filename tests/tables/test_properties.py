"""Seeded tables with duplicate rows and near-equal keys: respelling never matters, and any one change does."""

import csv
import random
from dataclasses import replace
from datetime import date, timedelta
from itertools import permutations

import pyarrow as pa
import pytest

from pytest_dataclaw.tables.compare import Rules, compare, compare_files, same_rows

NAMES = ["id", "code", "day", "paid", "amount", "share"]
CHANGES = [
    lambda value: value + 1,
    lambda value: "0" + value,
    lambda value: value + timedelta(days=1),
    lambda value: not value,
    lambda value: 0.0 if value is None else value + 0.01,
    lambda value: value * (1 + 1e-7),
]


def make_rows(rng, count):
    first_id = rng.choice([1, 10**12, 2**60])
    rows = [
        [
            first_id + rng.randrange(3),
            rng.choice(["007", "7", "a,b"]),
            date(2024, 3, rng.choice([4, 25])),
            rng.random() < 0.5,
            rng.choice([None, 1234.5, -0.25, rng.randrange(10**6) / 100]),
            rng.choice([1 / 3, 2 / 3]) * (1 + rng.randrange(3) * 1e-13),
        ]
        for _ in range(count)
    ]
    rows[0][1:3] = "007", date(2024, 3, 25)
    return rows + rng.choices(rows, k=count // 3)


def with_noise(rng, rows):
    return rng.sample([[*row[:5], row[5] * (1 + rng.uniform(-1e-12, 1e-12))] for row in rows], len(rows))


def spoiled(rng, rows):
    """One table for each column with one value changed, one with a row dropped, and two with a row doubled."""
    for column, change in enumerate(CHANGES):
        copy = [list(row) for row in rows]
        row = rng.choice(copy)
        row[column] = change(row[column])
        yield copy
    yield rows[1:]
    yield [*rows, rng.choice(rows)]
    yield [next(row for row in rows if row[:5] != rows[0][:5]), *rows[1:]]


def save(rng, path, rows):
    european = rng.random() < 0.3
    day = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%dT00:00:00"])
    truths = rng.choice([("false", "true"), ("No", "Yes"), ("FALSE", "TRUE")])
    whole, money = rng.choice(["{}", "{}.0", "{:,}"]), rng.choice(["{}", "{:,.2f}", "{:.8e}"])
    marks = str.maketrans(",.", ".,") if european else {}
    order = rng.sample(range(len(NAMES)), len(NAMES))
    with path.open("w", encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]), newline="") as file:
        writer = csv.writer(file, delimiter=";" if european else rng.choice(",\t"))
        writer.writerow([rng.choice([str.upper, str.lower])(NAMES[place]) for place in order])
        for row in rows:
            amount = "" if row[4] is None else money.format(row[4]).translate(marks)
            cells = [whole.format(row[0]).translate(marks), row[1], row[2].strftime(day), truths[row[3]], amount]
            writer.writerow([[*cells, repr(row[5]).translate(marks)][place] for place in order])
    return path


def as_table(rows):
    return pa.table(dict(zip(NAMES, map(list, zip(*rows, strict=True)), strict=True)))


@pytest.mark.parametrize("seed", range(8))
def test_typed_tables(seed):
    rng = random.Random(seed)
    rows, rules = make_rows(rng, 60), Rules(key=rng.choice([[], ["id"], ["id", "share"], NAMES]))
    assert compare(as_table(rows), as_table(with_noise(rng, rows)), rules).equal
    for wrong in spoiled(rng, rows):
        found = compare(as_table(rows), as_table(with_noise(rng, wrong)), rules)
        assert not found.equal
        assert found.right_rows == len(rows) - (len(wrong) <= len(rows))


@pytest.mark.parametrize("seed", range(4))
def test_the_shortcut_for_identical_tables_finds_what_the_full_comparison_does(seed):
    rng = random.Random(seed)
    rows, rules = make_rows(rng, 60), Rules(key=[[], ["id"], ["id", "share"], NAMES][seed])
    expected, before = as_table(rows), [as_table(rows[:20])]
    for changed in (rows, *spoiled(rng, rows)):
        actual = as_table(rng.sample(changed, len(changed)))
        # Another order of columns rules the shortcut out.
        quick, full = (compare(expected, table, rules, before) for table in (actual, actual.select(NAMES[::-1])))
        assert replace(quick, differences=()) == replace(full, differences=())
        assert quick.equal == same_rows(expected, actual) == (changed is rows)


@pytest.mark.parametrize("seed", range(6))
def test_files(seed, tmp_path):
    rng = random.Random(seed)
    rows, rules = make_rows(rng, 60), Rules(key=rng.choice([[], ["id"], NAMES]))
    expected = save(rng, tmp_path / "expected.csv", rows)
    for _ in range(4):
        found = compare_files(expected, save(rng, tmp_path / "actual.csv", with_noise(rng, rows)), rules)
        assert found.equal, found.explain()
    for wrong in spoiled(rng, rows):
        found = compare_files(expected, save(rng, tmp_path / "actual.csv", with_noise(rng, wrong)), rules)
        assert not found.equal
        assert found.right_rows == len(rows) - (len(wrong) <= len(rows))


def test_a_tolerance_pairs_as_many_rows_as_trying_every_order():
    rng = random.Random(0)
    for _ in range(25):
        one, other = ([(rng.randrange(4), rng.randrange(4)) for _ in range(6)] for _ in range(2))
        best = max(
            sum(abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) <= 1 for a, b in zip(one, order, strict=True))
            for order in permutations(other)
        )
        tables = [pa.table({"x": [x for x, _ in rows], "y": [y for _, y in rows]}) for rows in (one, other)]
        assert compare(*tables, Rules(tolerance={"x": 1, "y": 1})).right_rows == best
