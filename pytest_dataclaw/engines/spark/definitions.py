"""A production table's DDL, less what only its own cluster has: SerDes, storage handlers, codecs and constraints.

Such a table is stored in the default format. Its properties keep how its files were laid out, for `LOAD DATA`.
"""

import re
from collections.abc import Callable, Iterable

from pytest_dataclaw.engines.builtin import SPARK_SQL
from pytest_dataclaw.engines.sql.script import mask

REPLACED_SERDE = "dce.serde"
NULL_FORMAT = "dce.null.format"
"""Spark accepts `NULL DEFINED AS`, and forgets it."""
LACKING_CODECS = ("lzo", "brotli")

# These patterns are for masked text, in which strings are blank.
_STRING = r"'\s*'"
_LIST = r"\((?:[^()]|\([^()]*\))*\)"
_SERDE_PROPERTIES = rf"(?:\s*WITH\s+SERDEPROPERTIES\s*(?P<properties>{_LIST}))?"
_SERDE = re.compile(rf"\bROW\s+FORMAT\s+SERDE\s*(?P<name>{_STRING}){_SERDE_PROPERTIES}", re.I)
_DELIMITED = re.compile(r"\bROW\s+FORMAT\s+DELIMITED\b", re.I)
_HANDLER = re.compile(rf"\bSTORED\s+BY\s*(?P<name>{_STRING}|\w+){_SERDE_PROPERTIES}", re.I)
_STORED = re.compile(
    rf"\bSTORED\s+AS\s+(?:INPUTFORMAT\s*(?P<input>{_STRING})\s*OUTPUTFORMAT\s*(?P<output>{_STRING})|(?P<name>\w+))",
    re.I,
)
_NULL = re.compile(rf"\bNULL\s+DEFINED\s+AS\s*({_STRING})", re.I)
_PROPERTIES = re.compile(rf"\bTBLPROPERTIES\s*(?P<properties>{_LIST})", re.I)
_PROPERTY = re.compile(rf"({_STRING})\s*=\s*({_STRING})")
_QUERY = re.compile(r"\bAS[\s(]+(?:SELECT|WITH|FROM)\b", re.I)
_UNENFORCED = r"\s+DISABLE(?:\s+NOVALIDATE)?(?:\s+(?:NO)?RELY)?"
_HINTS = re.compile(
    rf"\bSKEWED\s+BY\s*{_LIST}\s*ON\s*{_LIST}(?:\s*STORED\s+AS\s+DIRECTORIES)?"
    rf"|(?:,\s*)?(?:\bCONSTRAINT\s+\S+\s+)?\b(?:PRIMARY\s+KEY|FOREIGN\s+KEY|UNIQUE)\s*(?:{_LIST})?"
    rf"(?:\s*REFERENCES\s+[\w.`]+\s*{_LIST})?{_UNENFORCED}",
    re.I,
)
_ALIASES = {"orcfile": "ORC", "parquetfile": "PARQUET"}
_LACKING_FORMATS = ("jsonfile", "iceberg", "kudu")
_TEXT_SERDES = ("LazySimpleSerDe", "OpenCSVSerde", "RegexSerDe")

_Edit = tuple[int, int, str]


def portable(statement: str, has_class: Callable[[str], bool], notices: list[str]) -> str:
    """A `CREATE TABLE` that this engine can run."""
    statement = _edited(statement, _without_hints(statement, notices))
    statement = _edited(statement, _with_known_codecs(statement, notices))
    return _edited(statement, _with_known_storage(statement, has_class, notices))


def with_text_default(statement: str, always: bool) -> str:
    """`INSERT OVERWRITE DIRECTORY` writes text if it gives a row format, as in Hive. With `always`, in any case."""
    code = mask(statement, SPARK_SQL) if "directory" in statement.lower() else ""
    clauses = rf"\bOVERWRITE\s+(?:LOCAL\s+)?DIRECTORY\s*{_STRING}(.*?)(?=[\s(]*\b(?:SELECT|WITH|FROM)\b)"
    edits = [
        (found.end(), found.end(), " STORED AS TEXTFILE ")
        for found in re.finditer(clauses, code, re.I | re.S)
        if not re.search(r"\b(?:STORED|USING)\b", found[1], re.I) and (always or _DELIMITED.search(found[1]))
    ]
    return _edited(statement, edits)


def _clauses(statement: str) -> str:
    """The masked statement up to its query, whose `TRANSFORM` may have a row format of its own."""
    return _QUERY.split(mask(statement, SPARK_SQL), maxsplit=1)[0]


def _without_hints(statement: str, notices: list[str]) -> Iterable[_Edit]:
    for hint in _HINTS.finditer(_clauses(statement)):
        written = " ".join(statement[hint.start() : hint.end()].lstrip(",").split())
        notices.append(f"{written} is ignored: it only guides Hive's planner")
        yield hint.start(), hint.end(), " "


def _with_known_codecs(statement: str, notices: list[str]) -> Iterable[_Edit]:
    for found in _PROPERTY.finditer(_clauses(statement)):
        key, value = (statement[found.start(part) + 1 : found.end(part) - 1] for part in (1, 2))
        if key.lower() in ("parquet.compression", "compression") and value.lower() in LACKING_CODECS:
            notices.append(f"the codec {value} is not installed: snappy stands in")
            yield found.start(2), found.end(2), "'snappy'"


def _with_known_storage(statement: str, has_class: Callable[[str], bool], notices: list[str]) -> Iterable[_Edit]:
    code = _clauses(statement)

    def written(found: re.Match[str] | None, group: str) -> str:
        """A name without its quotes, or a list without its brackets."""
        text = statement[found.start(group) : found.end(group)] if found and found[group] else ""
        return text[1:-1] if text[:1] in ("'", '"', "(") else text

    serde, stored, handler = _SERDE.search(code), _STORED.search(code), _HANDLER.search(code)
    classes = filter(None, [written(serde, "name"), written(stored, "input"), written(stored, "output")])
    format_name = written(stored, "name").lower()
    lacking = [name for name in classes if not has_class(name)]
    lacking += [written(handler, "name")] if handler else [format_name] if format_name in _LACKING_FORMATS else []
    properties, anchor = [], serde or _DELIMITED.search(code) or stored or handler
    if null := _NULL.search(code):
        properties.append(f"'{NULL_FORMAT}'={statement[null.start(1) : null.end(1)]}")
    if lacking:
        notices.append(f"{lacking[0]} cannot be used here: the table is stored in the engine's default format")
        yield from ((*clause.span(), " ") for clause in (serde, stored, handler) if clause)
        if replaced := written(serde, "name") or written(handler, "name") or format_name:
            properties += [f"'{REPLACED_SERDE}'='{replaced}'", written(serde, "properties").strip()]
    elif stored and format_name in _ALIASES:
        yield *stored.span("name"), _ALIASES[format_name]
    elif serde and not stored and written(serde, "name").endswith(_TEXT_SERDES):
        yield serde.end(), serde.end(), " STORED AS TEXTFILE "
    if anchor and (added := ", ".join(filter(None, properties))):
        if existing := _PROPERTIES.search(code):
            yield existing.start("properties") + 1, existing.start("properties") + 1, f"{added}, "
        else:
            yield anchor.start(), anchor.start(), f"TBLPROPERTIES ({added}\n) "


def _edited(statement: str, edits: Iterable[_Edit]) -> str:
    for start, end, text in sorted(edits, reverse=True):
        statement = statement[:start] + text + statement[end:]
    return statement
