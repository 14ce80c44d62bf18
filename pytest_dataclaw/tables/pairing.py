"""Pair as many expected rows as possible with actual rows that agree with them, in n log n.

Rows that share all exact values form a group. Sorting a group and pairing by position settles nearly everything.
Near ties can sort either way, so a group that is left with rows on both sides is cut into blocks at the gaps between
its numbers, and paired again. What then remains is a chain of values, each close to the next, and takes a matching.
"""

from collections import deque
from collections.abc import Sequence

from pytest_dataclaw.tables.columns import Column
from pytest_dataclaw.tables.database import Session, first_row

_FEW_ROWS = 50
_LARGEST_CHAIN = 5_000**2
"""The most pairs of rows that a matching looks at. A longer chain keeps the pairs that sorting gave."""


def agree(columns: Sequence[Column]) -> str:
    return " AND ".join(column.agrees() for column in columns) or "true"


def pair(db: Session, cells: str, columns: Sequence[Column], pairs: str, reserve: str | None = None) -> int:
    """Create the table `pairs` (e, a) of ids from the table `cells` (side, id, ...). Returns how many rows are left.

    `reserve` is a query for more expected cells, set aside because the actual side has the same. Those that a chain
    may run through are added to `cells` and to `pairs`.
    """
    group = f"hash({', '.join(part for column in columns for part in column.exact_parts) or 0})"
    inexact = [column for column in columns if column.inexact]
    grouped = f"SELECT *, {group} AS g FROM {cells}"
    # Most tables have a unique column, and then no row has a choice of partners and nothing needs sorting.
    unique = first_row(db, f"SELECT count(DISTINCT hash(g, side)) = count(*) FROM ({grouped})")[0]
    paired = _joined(f"({grouped})", "g", columns) if unique else _by_position(grouped, columns)
    db.execute(f"CREATE OR REPLACE TEMP TABLE {pairs} AS {paired}")
    count = f"SELECT (SELECT count(*) FROM {cells}) - 2 * (SELECT count(*) FROM {pairs})"
    left: int = first_row(db, count)[0]
    if left < 2 or not inexact or (unique and not reserve):
        return left
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE contested AS
            SELECT g FROM (SELECT side, {group} AS g FROM ({unpaired(cells, pairs)}))
            GROUP BY g HAVING min(side) < max(side)"""
    )
    if not first_row(db, "SELECT count(*) FROM contested")[0]:
        return left
    if reserve:
        db.execute(f"CREATE OR REPLACE TEMP TABLE recalled AS FROM ({reserve}) WHERE {group} IN (FROM contested)")
        db.execute(f"INSERT INTO {cells} FROM recalled UNION ALL SELECT * REPLACE (1 AS side) FROM recalled")
        db.execute(f"INSERT INTO {pairs} SELECT id, id FROM recalled")
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE blocks AS FROM ({grouped})
            WHERE g IN (SELECT g FROM ({grouped}) WHERE g IN (FROM contested) GROUP BY g HAVING count(*) > 2)"""
    )
    if not first_row(db, "SELECT count(*) FROM blocks")[0] or (
        left <= _FEW_ROWS and _nothing_agrees(db, columns, pairs)
    ):
        return left
    for column in inexact:
        for value, is_gap in column.gaps():
            _cut(db, value, is_gap)
    db.execute(f"DELETE FROM blocks WHERE g NOT IN ({_open_blocks(pairs)})")
    _pair_blocks(db, columns, pairs)
    _follow_chains(db, columns, pairs)
    return int(first_row(db, count)[0])


def unpaired(cells: str, pairs: str) -> str:
    return (
        f"FROM {cells} c ANTI JOIN (SELECT 0 AS side, e AS id FROM {pairs} UNION ALL SELECT 1, a FROM {pairs}) p "
        "USING (side, id)"
    )


def _by_position(grouped: str, columns: Sequence[Column]) -> str:
    order = [part for column in columns if column.inexact for part in (column.v, column.w)]
    # `content` keeps the outcome the same however the rows were ordered.
    return f"""
        WITH ranked AS MATERIALIZED (
            SELECT *, row_number() OVER (PARTITION BY side, g ORDER BY {", ".join([*order, "content", "id"])}) AS n
            FROM ({grouped}))
        {_joined("ranked", "g, n", columns)}"""


def _joined(rows: str, using: str, columns: Sequence[Column]) -> str:
    # Inside coalesce, the test runs once for each pair. Bare, DuckDB would turn it into more keys for the join to hash.
    return f"""SELECT e.id AS e, a.id AS a
               FROM (FROM {rows} WHERE side = 0) e JOIN (FROM {rows} WHERE side = 1) a USING ({using})
               WHERE coalesce({agree(columns)}, false)"""


def _nothing_agrees(db: Session, columns: Sequence[Column], pairs: str) -> bool:
    """Whether no unpaired expected row agrees with any actual row at all."""
    return not db.execute(
        f"""SELECT 1 FROM (FROM ({unpaired("blocks", pairs)}) WHERE side = 0) e
            JOIN (FROM blocks WHERE side = 1) a USING (g) WHERE {agree(columns)} LIMIT 1"""
    ).fetchall()


def _cut(db: Session, value: str, is_gap: str) -> None:
    """Split each block wherever its sorted values are too far apart to agree."""
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE blocks AS
            SELECT * EXCLUDE (before) REPLACE (
                hash(g, count(*) FILTER ({is_gap}) OVER (PARTITION BY g ORDER BY {value})) AS g)
            FROM (SELECT *, lag({value}) OVER (PARTITION BY g ORDER BY {value}) AS before FROM blocks)"""
    )


def _open_blocks(pairs: str) -> str:
    return f"SELECT g FROM ({unpaired('blocks', pairs)}) GROUP BY g HAVING min(side) < max(side)"


def _pair_blocks(db: Session, columns: Sequence[Column], pairs: str) -> None:
    """Pair each block by position, and keep that where it pairs more rows."""
    db.execute(
        f"""CREATE OR REPLACE TEMP TABLE again AS {_by_position("FROM blocks", columns)};
            CREATE OR REPLACE TEMP TABLE improved AS
                SELECT id FROM blocks LEFT JOIN {pairs} old ON old.e = id LEFT JOIN again new ON new.e = id
                WHERE side = 0 QUALIFY count(new.e) OVER (PARTITION BY g) > count(old.e) OVER (PARTITION BY g);
            DELETE FROM {pairs} WHERE e IN (FROM improved);
            INSERT INTO {pairs} FROM again WHERE e IN (FROM improved)"""
    )


def _follow_chains(db: Session, columns: Sequence[Column], pairs: str) -> None:
    edges = db.execute(
        f"""WITH chains AS (
                FROM blocks WHERE g IN ({_open_blocks(pairs)})
                QUALIFY sum(side) OVER (PARTITION BY g) * sum(1 - side) OVER (PARTITION BY g) <= {_LARGEST_CHAIN})
            SELECT e, any_value(p.a), list(near ORDER BY near)
            FROM (SELECT e.id AS e, a.id AS near
                  FROM (FROM chains WHERE side = 0) e JOIN (FROM chains WHERE side = 1) a USING (g)
                  WHERE {agree(columns)})
            LEFT JOIN {pairs} p USING (e) GROUP BY e ORDER BY e"""
    ).fetchall()
    partners = {row: partner for row, partner, _ in edges if partner is not None}
    before = len(partners)
    _augment(partners, {row: near for row, _, near in edges})
    if len(partners) > before:
        db.execute(
            f"""DELETE FROM {pairs} WHERE e IN (SELECT unnest({list(partners)}));
                INSERT INTO {pairs} SELECT unnest({list(partners)}), unnest({list(partners.values())})"""
        )


def _augment(partners: dict[int, int], near: dict[int, list[int]]) -> None:
    """Grow `partners` into a maximum bipartite matching, by a breadth-first search from each unpaired row."""
    owners = {partner: row for row, partner in partners.items()}
    reached_from: dict[int, int] = {}
    for start in [row for row in near if row not in partners]:
        queue, free = deque([start]), None
        while queue and free is None:
            row = queue.popleft()
            for other in near[row]:
                if other not in reached_from:
                    reached_from[other] = row
                    if other not in owners:
                        free = other
                        break
                    queue.append(owners[other])
        if free is not None:  # after a failed search, what it reached stays a dead end
            while free is not None:
                row = owners[free] = reached_from[free]
                partners[row], free = free, partners.get(row)
            reached_from.clear()
