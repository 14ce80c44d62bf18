"""Match two tables inside DuckDB: which rows are wholly right, and which cells of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_dataclaw.tables.columns import Column, Reading
from pytest_dataclaw.tables.database import Session, first_row
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.number_sql import Allowance
from pytest_dataclaw.tables.numbers import noise_near_zero
from pytest_dataclaw.tables.outcome import SHOWN_ROWS, Difference, Row, Rules, look_alike
from pytest_dataclaw.tables.pairing import pair, unpaired
from pytest_dataclaw.tables.source import Source
from pytest_dataclaw.tables.survey import Side

_CANDIDATES = 200


@dataclass(frozen=True)
class Plan:
    """The columns of two tables, lined up. Places are those of the expected table."""

    columns: list[Column]
    """The columns that both tables have, and that are not ignored."""
    compared: list[int]
    key: list[int]
    missing: tuple[str, ...]
    extra: tuple[str, ...]

    @property
    def complete(self) -> bool:
        """Whether a row can be wholly right."""
        return len(self.columns) == len(self.compared)


def line_up(expected: Source, actual: Source, rules: Rules) -> Plan:
    def find(names: Sequence[str], setting: str) -> list[int]:
        found = []
        for name in names:
            [place] = align([name], expected.names)
            if place is None:
                raise TableError(
                    f"{expected.label} has no column {name!r}, which `{setting}` names. "
                    f"Its columns are {', '.join(expected.names)}"
                )
            found.append(place)
        return found

    ignored = find(rules.ignore, "ignore")
    tolerances = dict(zip(find(list(rules.tolerance), "tolerance"), rules.tolerance.values(), strict=True))
    places = align(expected.names, actual.names)
    compared = [index for index in range(len(places)) if index not in ignored]
    blank_is_null = bool(expected.delimiter or actual.delimiter)
    return Plan(
        columns=[
            Column(
                expected.names[index],
                "text",
                Reading(index, expected.types[index], expected.written, blank_is_null),
                Reading(place, actual.types[place], actual.written, blank_is_null),
                Allowance(float(tolerances.get(index, 0))),
            )
            for index in compared
            if (place := places[index]) is not None
        ],
        compared=compared,
        key=[index for index in dict.fromkeys(find(rules.key, "key")) if index not in ignored],
        missing=tuple(name for name, place in zip(expected.names, places, strict=True) if place is None),
        extra=tuple(name for index, name in enumerate(actual.names) if index not in places),
    )


def _one_to_one(pairs: Sequence[tuple[int, int]]) -> dict[int, int]:
    """The pairs, less each one that has a row of an earlier one."""
    chosen: dict[int, int] = {}
    for one, other in pairs:
        if one not in chosen and other not in chosen.values():
            chosen[one] = other
    return chosen


class Matching:
    """Leaves the table `flaws` (id, matched, bad0, bad1...): the expected rows that no actual row wholly agrees with.

    `matched` says that an actual row has the same key. `badN` says that there is no such row, or that column N differs.
    """

    def __init__(self, db: Session, plan: Plan, sides: tuple[Side, Side], flaws: str) -> None:
        self.db, self.plan, self.sides, self.flaws = db, plan, sides, flaws
        self.columns = plan.columns
        self.missing = self.surplus = self.matched = 0
        """How many rows of each side have no agreeing partner, and how many of them pair up by key."""

    def run(self, reserve: str | None = None, noise: bool = True) -> None:
        """`reserve` is a query for rows that both sides spell the same, besides those of `sides`.

        The tables other than `flaws` belong to the latest run, so ask for `differences` before the next.
        """
        db = self.db
        db.execute(f"CREATE OR REPLACE TEMP TABLE cells AS {self._cells([side.rows for side in self.sides])}")
        if noise:
            self._measure()
        if pair(db, "cells", self.columns, "pairs", reserve and self._cells([reserve])):
            db.execute(
                "DELETE FROM cells WHERE (side, id) IN (SELECT 0, e FROM pairs UNION ALL SELECT 1, a FROM pairs)"
            )
            db.execute("DROP TABLE IF EXISTS rest; ALTER TABLE cells RENAME TO rest")
            self.missing, self.surplus = first_row(db, "SELECT count(*) - sum(side), sum(side) FROM rest")
            self._match_keys()

    def wrong_values(self) -> dict[str, int]:
        if not self.matched:
            return {}
        counts = ", ".join(f"count_if(bad{column.expected.place})" for column in self.columns)
        found = first_row(self.db, f"SELECT {counts} FROM {self.flaws} WHERE matched")
        return {column.name: count for column, count in zip(self.columns, found, strict=True) if count}

    def differences(self) -> tuple[Difference, ...]:
        if not (self.missing or self.surplus) or not self.columns:
            return ()
        columns = sorted(self.columns, key=lambda column: column.expected.place not in self.plan.key)
        order = ", ".join([*(part for column in columns for part in column.parts[:2]), "id"])
        first = f"(FROM ({{}}) WHERE side = {{}} ORDER BY {order} LIMIT {{}})"
        all_matched = self.missing == self.surplus == self.matched
        alone = "FROM rest WHERE false" if all_matched else unpaired("rest", "keyed")
        self.db.execute(
            f"""CREATE OR REPLACE TEMP TABLE shown AS
                {first.format(alone, 0, SHOWN_ROWS)} UNION ALL {first.format(alone, 1, _CANDIDATES)}"""
        )
        lone = self.db.execute(f"SELECT side, id FROM shown ORDER BY {order}").fetchall()
        agreed = self._agreed("(FROM shown WHERE side = 0) e, (FROM shown WHERE side = 1) a", columns)
        if self.plan.key:
            matched = "FROM rest" if all_matched else "FROM rest WHERE id IN (SELECT e FROM keyed)"
            expected = first.format(matched, 0, SHOWN_ROWS)
            joined = f"{expected} e JOIN keyed ON keyed.e = e.id JOIN rest a ON a.side = 1 AND a.id = keyed.a"
            keyed = self._agreed(joined, columns)
            near, agreed = list(keyed), agreed | keyed
        else:  # A missing row is shown beside the surplus row that is most like it.
            near = [ids for ids, cells in agreed.items() if 2 * sum(cells) >= len(cells)]
            near.sort(key=lambda ids: -sum(agreed[ids]))
        missing, surplus = ([row for side, row in lone if side == which] for which in (0, 1))
        wrong = _one_to_one(near)
        surplus = [row for row in surplus if row not in wrong.values()][:SHOWN_ROWS]
        left, right = self._written(0, [*wrong, *missing]), self._written(1, [*wrong.values(), *surplus])
        # Rows that look the same are shown as a pair too, which makes the message say how they differ.
        alike = [(one, other) for one in missing for other in surplus if look_alike(left[one], right[other])]
        wrong = _one_to_one([*wrong.items(), *alike])

        def differing(ids: tuple[int, int]) -> tuple[str, ...]:
            return tuple(column.name for column, same in zip(self.columns, agreed[ids], strict=True) if not same)

        return (
            *(Difference(left[one], right[other], differing((one, other))) for one, other in wrong.items()),
            *(Difference(left[row], None) for row in missing if row not in wrong),
            *(Difference(None, right[row]) for row in surplus if row not in wrong.values()),
        )

    def read_as(self) -> dict[str, tuple[str, str]]:
        if not (self.missing and self.surplus):
            return {}
        return {c.name: (c.expected.describe(c.family), c.actual.describe(c.family)) for c in self.columns}

    def _agreed(self, joined: str, order: list[Column]) -> dict[tuple[int, int], list[bool]]:
        """For the ids of each pair of rows `e` and `a` in `joined`, whether each of their cells agrees."""
        verdicts = ", ".join(column.agrees() for column in self.columns)
        by_row = ", ".join(f"{side}.{part}" for side in "ea" for column in order for part in column.parts[:2])
        rows = self.db.execute(f"SELECT e.id, a.id, [{verdicts}] FROM {joined} ORDER BY {by_row}").fetchall()
        return {(one, other): cells for one, other, cells in rows}

    def _cells(self, rows: Sequence[str]) -> str:
        selects = []
        for which, query in enumerate(rows):
            sides = [(column, column.actual if which else column.expected) for column in self.columns]
            parsed = "".join(f", {column.parsed(side)}" for column, side in sides)
            split = "".join(f", {column.split(side)}" for column, side in sides)
            valued = "".join(f", {column.valued()}" for column in self.columns if column.family == "number")
            selects.append(
                f"SELECT {which} AS side, id{split} FROM (SELECT *{valued} FROM (SELECT *{parsed} FROM ({query})))"
            )
        content = ", ".join(column.parts[0] for column in self.columns) or "0"
        return f"SELECT *, hash({content}) AS content FROM ({' UNION ALL '.join(selects)})"

    def _measure(self) -> None:
        """Columns of whole numbers are exact. For the others, noise around zero is scaled to the expected values."""
        numbers = [column for column in self.columns if column.has_numbers]
        if not numbers:
            return
        found = first_row(self.db, f"SELECT {', '.join(sql for c in numbers for sql in c.measures())} FROM cells")
        measured = {}
        for index, column in enumerate(numbers):
            inexact, has_digits, smallest, largest = found[4 * index : 4 * index + 4]
            near_zero = noise_near_zero(smallest == 0, largest or 0)
            allowance = replace(column.allowance, near_zero=near_zero, has_digits=bool(has_digits))
            measured[column] = replace(column, inexact=bool(inexact or allowance.tolerance), allowance=allowance)
        self.columns = [measured.get(column, column) for column in self.columns]

    def _match_keys(self) -> None:
        key = [column for column in self.columns if column.expected.place in self.plan.key]
        if self.missing and self.surplus and 0 < len(key) == len(self.plan.key) < len(self.columns):
            self.matched = (self.missing + self.surplus - pair(self.db, "rest", key, "keyed")) // 2
        else:
            self.db.execute("CREATE OR REPLACE TEMP TABLE keyed (e BIGINT, a BIGINT)")
        bad = "".join(f", a.id IS NULL OR NOT {c.agrees()} AS bad{c.expected.place}" for c in self.columns if key)
        self.db.execute(
            f"""CREATE TEMP TABLE {self.flaws} AS SELECT e.id, a.id IS NOT NULL AS matched{bad}
                FROM (FROM rest WHERE side = 0) e LEFT JOIN keyed ON keyed.e = e.id
                LEFT JOIN (FROM rest WHERE side = 1) a ON a.id = keyed.a"""
        )

    def _written(self, which: int, ids: list[int]) -> dict[int, Row]:
        if not ids:
            return {}
        side = self.sides[which]
        texts = ", ".join((column.actual if which else column.expected).shown for column in self.columns)
        wanted = ", ".join(map(str, ids))
        query = side.by_id.format(ids=wanted) if side.by_id else f"FROM ({side.rows}) WHERE id IN ({wanted})"
        rows = self.db.execute(f"SELECT id, {texts} FROM ({query})").fetchall()
        return {row[0]: {column.name: text for column, text in zip(self.columns, row[1:], strict=True)} for row in rows}
