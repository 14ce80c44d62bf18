"""Grade a table against the clean one: faults mended, less good data damaged, as a share of all faults.

The grade depends on the table alone, and a step's reward is its change. So no cycle of actions can gain.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_dataclaw.kinds.cleaning.task import Row, TablePair
from pytest_dataclaw.kinds.cleaning.values import Value, same


@dataclass(frozen=True)
class Repairs:
    faults: int
    mended: int
    damaged: int

    @property
    def score(self) -> float:
        return max(0, self.mended - self.damaged) / self.faults


class Grader:
    """A fault is a wrong cell or a surplus row. Damage is a right cell spoiled or deleted, or a gap filled wrongly."""

    def __init__(self, tables: TablePair) -> None:
        self._tables = tables
        self._first: dict[Row, int] = {}
        for row_id, row in enumerate(tables.clean):
            if row is not None:
                self._first.setdefault(row, row_id)
        self._surplus = len(tables.messy) - len(self._first)
        wrong = sum(not same(a, b) for row, i in self._first.items() for a, b in zip(tables.messy[i], row, strict=True))
        self._faults = self._surplus + wrong

    def kept_rows(self, ids: Sequence[int]) -> dict[Row, int]:
        """Map each clean row to the position in `ids` of its first remaining copy. Rows with no copy are left out."""
        places: dict[Row, int] = {}
        for place, row_id in enumerate(ids):
            if (row := self._tables.clean[row_id]) is not None:
                places.setdefault(row, place)
        return places

    def of_column(self, index: int, values: Sequence[Value], kept: Mapping[Row, int]) -> tuple[int, int]:
        """Count the column's mended cells and its damaged cells."""
        mended = damaged = 0
        for row, place in kept.items():
            now, wanted, was = values[place], row[index], self._tables.messy[self._first[row]][index]
            if now is not was:
                right, was_right = same(now, wanted), same(was, wanted)
                mended += right and not was_right
                damaged += not right and (was_right or was is None)
        return mended, damaged

    def repairs(self, rows: int, kept: Mapping[Row, int], columns: Sequence[tuple[int, int]]) -> Repairs:
        mended = self._surplus - (rows - len(kept)) + sum(mended for mended, _ in columns)
        lost = (len(self._first) - len(kept)) * len(self._tables.columns)
        return Repairs(self._faults, mended, lost + sum(damaged for _, damaged in columns))

    def differences(self, ids: Sequence[int], cells: Mapping[str, Sequence[Value]]) -> Iterator[str]:
        kept = self.kept_rows(ids)
        yield from (
            f"row {row_id} should not have been removed" for row, row_id in self._first.items() if row not in kept
        )
        for place, row_id in enumerate(ids):
            row = self._tables.clean[row_id]
            if row is None or kept[row] != place:
                yield f"row {row_id} should have been removed"
                continue
            for name, wanted in zip(self._tables.columns, row, strict=True):
                if not same(cells[name][place], wanted):
                    yield f"row {row_id}, {name}: expected {wanted!r}, actual {cells[name][place]!r}"
