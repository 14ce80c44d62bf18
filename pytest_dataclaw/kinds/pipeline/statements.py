"""Which tables one SQL statement reads and writes. It is read with sqlglot, or by its words where that fails."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.engines.sql.script import strip_literals

if TYPE_CHECKING:
    from sqlglot import exp

_LONGEST_PARSED = 100_000
_MOST_NODES = 50_000
"""This also ends the backtracking that deeply nested text can cause."""

_QUERY = re.compile(r"[\s(]*(select|with|from|table|summarize|pivot|unpivot|values|checksum)\b", re.I)
_CHANGES = re.compile(
    r"(?<!show )\b(create|update|delete|merge|alter|drop|truncate|copy|cache)\s|\b(insert|replace)\s+\w", re.I
)
_TARGET = re.compile(r"\b(?:into|overwrite|table|view|exists|update|delete\s+from|truncate|copy)\s+(?=([\w.]+))", re.I)
_NOT_NAMES = {"table", "if", "into"}


@dataclass(frozen=True)
class Statement:
    """Names are in lower case, and as written. Where the statement was not parsed, they include other words too."""

    reads: frozenset[str]
    writes: frozenset[str]
    shows_rows: bool


@lru_cache(maxsize=256)
def analyse(statement: str, dialect: Dialect) -> Statement:
    return _parsed(statement, dialect) or _by_words(statement, dialect)


def words(text: str) -> frozenset[str]:
    """Whatever could be a table's name, with the database before it."""
    return frozenset(re.findall(r"\w+(?:\.\w+)*", re.sub(r"[`\"]?\.[`\"]?", ".", text).lower()))


def _parsed(statement: str, dialect: Dialect) -> Statement | None:
    import sqlglot
    from sqlglot import exp

    if not dialect.parser or len(statement) > _LONGEST_PARSED:
        return None
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    try:
        tree = sqlglot.parse_one(re.sub(r"\$\{[^}]*\}", "0", statement), read=dialect.parser, max_nodes=_MOST_NODES)
    except Exception:  # On odd text sqlglot raises more than its own errors, and no agent's text may fail a trial.
        return None
    changes = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Create, exp.Into)
    routine = isinstance(tree, exp.Create) and tree.kind not in ("TABLE", "VIEW")
    if routine or not isinstance(tree, (exp.Query, *changes)):
        return None
    targets = [table for node in tree.find_all(*changes) if node.this and (table := node.this.find(exp.Table))]
    reads = {
        _name(table)
        for table in tree.find_all(exp.Table)
        if not any(table is target for target in targets) and not _is_cte(table)
    }
    return Statement(frozenset(reads), frozenset(map(_name, targets)), shows_rows=not targets)


def _name(table: exp.Table) -> str:
    return ".".join(filter(None, [table.db, table.name])).lower()


def _is_cte(table: exp.Table) -> bool:
    """Inside its own definition, a common table expression's name still means the table."""
    from sqlglot import exp

    own = table.find_ancestor(exp.CTE)
    named = (cte for cte in table.root().find_all(exp.CTE) if cte.alias.lower() == table.name.lower())
    return not table.db and any(cte is not own for cte in named)


def _by_words(statement: str, dialect: Dialect) -> Statement:
    code = re.sub(r"[`\"]", "", strip_literals(statement, dialect)).lower()
    # Flink writes `TUMBLE(TABLE events, ...)`, which is a read.
    targets = _TARGET.findall(re.sub(r"\(\s*table\b", "(", code)) if _CHANGES.search(code) else []
    writes = frozenset(targets) - _NOT_NAMES
    return Statement(words(code) - writes, writes, shows_rows=not writes and bool(_QUERY.match(code)))
