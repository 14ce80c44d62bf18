"""Compare two table files. Rows that both spell the same are set aside first, so only the rest are parsed."""

from dataclasses import replace
from pathlib import Path

from pytest_dataclaw.tables.database import Session, first_row, session
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.matching import Matching, Plan, line_up
from pytest_dataclaw.tables.names import fold, split_prefix
from pytest_dataclaw.tables.opening import with_sources
from pytest_dataclaw.tables.outcome import Comparison, Rules
from pytest_dataclaw.tables.source import FileOptions, Source
from pytest_dataclaw.tables.survey import Hints, Side, schema_score, survey

_SAMPLE_ROWS = 2000


def compare_files(
    expected: Path | str, actual: Path | str, rules: Rules | None = None, hints: Hints | None = None
) -> Comparison:
    """Compare two files or folders of parts. The tallies stay empty. Raises `TableError` if one cannot be read."""
    rules, hints = rules or Rules(), hints or Hints()
    tables = [
        (Path(expected), FileOptions(encoding=hints.encoding)),
        (Path(actual), FileOptions(encoding=hints.encoding, plain_csv=hints.plain_csv)),
    ]
    with session() as db:
        return with_sources(db, tables, lambda found: _compare(db, found[0], found[1], rules, hints))


def _without_prefix(source: Source, other: Source) -> Source:
    """A file that Hive printed, with `table.column` for each name, takes the bare names if the other file has them."""
    names = split_prefix(source.names)[1]
    return replace(source, names=tuple(names)) if set(map(fold, names)) <= set(map(fold, other.names)) else source


def _with_empty_text_as_null(source: Source) -> Source:
    texts = [f"nullif(c{place}, '') AS c{place}" for place, kind in enumerate(source.types) if kind == "VARCHAR"]
    return replace(source, query=f"SELECT * REPLACE ({', '.join(texts)}) FROM ({source.query})") if texts else source


def _refuse_surplus_empty_rows(db: Session, expected: Source, actual: Source) -> None:
    """A spreadsheet leaves rows of empty cells by accident, but in an agent's output they are rows of nulls."""
    [given] = first_row(db, actual.empty_rows)
    if given and given > first_row(db, expected.empty_rows)[0]:
        raise TableError(f"{actual.label}: it has surplus rows in which every cell is empty")


def _compare(db: Session, expected: Source, actual: Source, rules: Rules, hints: Hints) -> Comparison:
    if hints.plain_csv:
        _refuse_surplus_empty_rows(db, expected, actual)
    else:
        expected, actual = _without_prefix(expected, actual), _without_prefix(actual, expected)
    if expected.delimiter or actual.delimiter:  # Most programs write empty text and null alike in a CSV file.
        expected, actual = _with_empty_text_as_null(expected), _with_empty_text_as_null(actual)
    plan = line_up(expected, actual, rules)
    alike = expected.written == actual.written and all(c.expected.kind == c.actual.kind for c in plan.columns)
    if alike and plan.columns:
        counts, matching = _match_alike(db, expected, actual, plan, hints)
    else:
        counts, matching = _match_unlike(db, expected, actual, plan, hints)
    right = counts[0] - matching.missing if plan.complete else 0
    return Comparison(
        expected_rows=counts[0],
        actual_rows=counts[1],
        right_rows=right,
        rows=2 * right / sum(counts) if any(counts) else float(plan.complete),
        schema=schema_score(expected, actual),
        missing_columns=plan.missing,
        extra_columns=plan.extra,
        key=tuple(expected.names[place] for place in plan.key),
        wrong_values=matching.wrong_values(),
        differences=matching.differences(),
        read_as=matching.read_as(),
    )


def _match_unlike(
    db: Session, expected: Source, actual: Source, plan: Plan, hints: Hints
) -> tuple[tuple[int, ...], Matching]:
    for name, source in (("expected", expected), ("actual", actual)):
        db.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {source.query}")
    sides = Side(expected, "SELECT rowid AS id, * FROM expected"), Side(actual, "SELECT rowid AS id, * FROM actual")
    matching = Matching(db, replace(plan, columns=survey(db, sides, plan.columns, hints)), sides, "flaws")
    matching.run()
    return first_row(db, "SELECT (SELECT count(*) FROM expected), (SELECT count(*) FROM actual)"), matching


def _match_alike(
    db: Session, expected: Source, actual: Source, plan: Plan, hints: Hints
) -> tuple[tuple[int, ...], Matching]:
    """Match files whose columns have the same types.

    The table `bag` holds each distinct row once, under the expected column numbers, with its count on each side.
    """
    raws = ", ".join(column.expected.raw for column in plan.columns)
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE bag AS
            SELECT {raws}, (count(*) - sum(side))::INTEGER AS n0, sum(side)::INTEGER AS n1
            FROM (SELECT {raws}, 0 AS side FROM ({expected.query}) UNION ALL
                  SELECT {", ".join(column.actual.raw for column in plan.columns)}, 1 FROM ({actual.query}))
            GROUP BY {raws}"""
    )
    *counts, distinct, unequal = first_row(
        db, "SELECT coalesce(sum(n0), 0), coalesce(sum(n1), 0), count(*), count_if(n0 <> n1) FROM bag"
    )
    columns = [replace(column, actual=replace(column.actual, place=column.expected.place)) for column in plan.columns]
    if not unequal:
        return tuple(counts), Matching(db, plan, (Side(expected, ""), Side(actual, "")), "flaws")
    # The sample is chosen by content, so that the order of the rows cannot change a verdict.
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE sampled AS
            SELECT rowid AS place, * FROM bag WHERE hash({raws}) % {distinct // _SAMPLE_ROWS + 1} = 0"""
    )
    whole = [
        Side(s, f"FROM bag WHERE n{n} > 0", f"FROM sampled WHERE n{n} > 0") for n, s in enumerate((expected, actual))
    ]
    columns = survey(db, (whole[0], whole[1]), columns, hints)
    # The same text is another value where the two files order their dates, or mark their decimals, differently.
    same_meaning = all(
        c.expected.comma == c.actual.comma and len({c.expected.order, c.actual.order} - {None}) < 2 for c in columns
    )
    settled = "n0 = n1 AND rowid NOT IN (SELECT place FROM sampled)" if same_meaning else "false"

    def rows(side: int, where: str) -> str:
        return f"SELECT (rowid << 31) + unnest(range(n{side})) AS id, {raws} FROM bag WHERE n{side} > 0 AND {where}"

    by_id = f"SELECT id, {raws} FROM bag, (SELECT unnest([{{ids}}]) AS id) WHERE rowid = id >> 31"
    sides = [Side(s, rows(n, f"NOT ({settled})"), by_id=by_id) for n, s in enumerate((expected, actual))]
    matching = Matching(db, replace(plan, columns=columns), (sides[0], sides[1]), "flaws")
    matching.run(reserve=rows(0, settled) if same_meaning and distinct >= _SAMPLE_ROWS and distinct > unequal else None)
    return tuple(counts), matching
