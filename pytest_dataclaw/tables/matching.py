"""Match two tables inside DuckDB: which rows are wholly right, and which cells of the others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_dataclaw.tables.columns import Column, Reading
from pytest_dataclaw.tables.comparison import SHOWN_ROWS, Difference, Row, Rules
from pytest_dataclaw.tables.database import Session, first_row
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.pairing import pair, unpaired
from pytest_dataclaw.tables.source import Source
from pytest_dataclaw.tables.survey import Side
from pytest_dataclaw.tables.text import TableError

_CANDIDATES = 200


@dataclass(frozen=True)
class Plan:
    """The columns of two tables, lined up. Places are those of the expected table."""

    columns: list[Column]
    """Those that both have, and that are not ignored."""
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
    return Plan(
        columns=[
            Column(
                expected.names[index],
                "text",
                Reading(index, expected.types[index], expected.written),
                Reading(place, actual.types[place], actual.written),
                float(tolerances.get(index, 0)),
            )
            for index in compared
            if (place := places[index]) is not None
        ],
        compared=compared,
        key=[index for index in dict.fromkeys(find(rules.key, "key")) if index not in ignored],
        missing=tuple(name for name, place in zip(expected.names, places, strict=True) if place is None),
        extra=tuple(name for index, name in enumerate(actual.names) if index not in places),
    )


class Matching:
    """Leaves the table `flaws` (id, matched, bad0, bad1...): the expected rows that no actual row wholly agrees with.

    `matched` says that an actual row has its key, and `badN` that it is not, or that column N differs.
    """

    def __init__(self, db: Session, plan: Plan, sides: tuple[Side, Side], flaws: str) -> None:
        self.db, self.plan, self.sides, self.flaws = db, plan, sides, flaws
        self.columns = plan.columns
        self.missing = self.surplus = self.matched = 0
        """Rows with no agreeing partner on either side, and how many of them pair up by key."""

    def run(self, reserve: str | None = None, noise: bool = True) -> None:
        """`reserve` is a query for rows that both sides hold letter for letter, besides those of `sides`.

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
        alone = unpaired("rest", "keyed")
        self.db.execute(
            f"""CREATE OR REPLACE TEMP TABLE shown AS
                {first.format(alone, 0, SHOWN_ROWS)} UNION ALL {first.format(alone, 1, _CANDIDATES)}"""
        )
        lone = self.db.execute(f"SELECT side, id FROM shown ORDER BY {order}").fetchall()
        if self.plan.key:
            expected = first.format("FROM rest WHERE id IN (SELECT e FROM keyed)", 0, SHOWN_ROWS)
            joined = f"{expected} e JOIN keyed ON keyed.e = e.id JOIN rest a ON a.side = 1 AND a.id = keyed.a"
        else:
            joined = "(FROM shown WHERE side = 0) e, (FROM shown WHERE side = 1) a"
        verdicts = ", ".join(column.agrees() for column in self.columns)
        by_row = ", ".join(f"{side}.{part}" for side in "ea" for column in columns for part in column.parts[:2])
        near = self.db.execute(f"SELECT e.id, a.id, [{verdicts}] FROM {joined} ORDER BY {by_row}").fetchall()
        if not self.plan.key:  # show a missing row beside the surplus row that is most like it
            near = sorted((row for row in near if 2 * sum(row[2]) >= len(row[2])), key=lambda row: -sum(row[2]))
        wrong: dict[int, tuple[int, list[bool]]] = {}
        for one, other, agreed in near:
            if one not in wrong and all(other != taken for taken, _ in wrong.values()):
                wrong[one] = other, agreed
        partners = [other for other, _ in wrong.values()]
        missing = [row for side, row in lone if side == 0 and row not in wrong]
        surplus = [row for side, row in lone if side == 1 and row not in partners][:SHOWN_ROWS]
        left, right = self._written(0, [*wrong, *missing]), self._written(1, [*partners, *surplus])
        return (
            *(
                Difference(
                    left[one], right[other], tuple(c.name for c, ok in zip(self.columns, agreed, strict=True) if not ok)
                )
                for one, (other, agreed) in wrong.items()
            ),
            *(Difference(left[row], None) for row in missing),
            *(Difference(None, right[row]) for row in surplus),
        )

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
        numbers = [column for column in self.columns if column.family == "number"]
        if not numbers:
            return
        measures = ", ".join(
            f"bool_or({c.v} <> floor({c.v}) OR abs({c.v}) >= 1e15), "
            f"min(abs({c.v})), max(if(side = 0, abs({c.v}), NULL))"
            for c in numbers
        )
        found = first_row(self.db, f"SELECT {measures} FROM cells")
        measured = {}
        for index, column in enumerate(numbers):
            fractional, smallest, largest = found[3 * index : 3 * index + 3]
            only_noise = smallest == 0 and (largest or 0) < 1e-14
            floor = 1e-9 if only_noise else min(1e-9, 1e-12 * (largest or 0))
            measured[column] = replace(column, inexact=bool(fractional or column.tolerance), floor=floor)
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
        texts = ", ".join((column.actual if which else column.expected).text for column in self.columns)
        wanted = ", ".join(map(str, ids))
        query = side.by_id.format(ids=wanted) if side.by_id else f"FROM ({side.rows}) WHERE id IN ({wanted})"
        rows = self.db.execute(f"SELECT id, {texts} FROM ({query})").fetchall()
        return {row[0]: {column.name: text for column, text in zip(self.columns, row[1:], strict=True)} for row in rows}
