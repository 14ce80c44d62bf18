"""Lists, maps, structs and JSON as a shape and a list of numbers, so that the numbers compare like any others.

A value first becomes tagged JSON, in which the text `a` is `":a"` and the number 1.5 is `"1.5:"`, followed by the
letter of its origin if it is a float. Numbers travel as strings because DuckDB's JSON parser rounds long ones.
"""

from typing import Any

import duckdb

from pytest_dataclaw.tables import number_sql
from pytest_dataclaw.tables.database import literal

_FLOATS = {"float": number_sql.FLOAT32, "double": number_sql.FLOAT64}
_MOMENT = r'^":(\d{4}-\d\d-\d\d)(?:[ T]00:00:00|[ T](\d\d:\d\d:\d\d)(\.\d*[1-9])?)?\.?0*(?:Z|\+00(?::00)?)?"$'


def tagged_json(json: str) -> str:
    return rf"""regexp_replace({json}::VARCHAR, '"((?:[^"\\]|\\.)*)"|(-?\d[\d.eE+-]*)', '"\2:\1"', 'g')::JSON"""


def tagged_value(value: str, kind: str) -> str:
    """`kind` is the name of the value's type in DuckDB."""
    return _tagged(value, duckdb.sqltype(kind), 0) if _has_floats(kind) else tagged_json(f"to_json({value})")


def leaves(tagged: str, fold_keys: bool) -> str:
    """A sorted list of [path, leaf, tagged number], so that the order of a map's entries is lost."""
    number = """trim(atom::VARCHAR, '"')"""
    is_number = f"type = 'VARCHAR' AND isfinite(try_cast(split_part({number}, ':', 1) AS DOUBLE))"
    leaf = rf"""CASE WHEN {is_number} THEN 'NUMBER'
        WHEN type = 'VARCHAR' THEN regexp_replace(atom::VARCHAR, '{_MOMENT}', '":\1 \2\3"')
        WHEN type IN ('OBJECT', 'ARRAY', 'NULL') THEN type ELSE atom::VARCHAR END"""
    path = "lower(fullkey)" if fold_keys else "fullkey"
    return f"(SELECT list_sort(list([{path}, {leaf}, if({is_number}, {number}, NULL)])) FROM json_tree({tagged}))"


def shape(leaves: str) -> str:
    """Text that two values share if they differ in nothing but their numbers."""
    return f"to_json(list_transform({leaves}, lambda leaf: leaf[:2]))::VARCHAR"


def numbers(leaves: str, origin: str) -> tuple[str, str, str]:
    """Lists of the numbers' values, digits and origins. `origin` is that of the numbers that are not floats."""
    text, letter = "split_part(leaf[3], ':', 1)", "split_part(leaf[3], ':', 2)"
    digits = f"CASE WHEN {letter} = '' THEN {number_sql.digits(text, f'{text}::DOUBLE', fractions=True)} END"
    values, digits, origins = (
        f"[{part} FOR leaf IN {leaves} IF leaf[3] IS NOT NULL]"
        for part in (f"{text}::DOUBLE + 0.0", digits, f"coalesce(nullif({letter}, ''), {origin})")
    )
    return values, digits, origins


def _has_floats(kind: str) -> bool:
    return "FLOAT" in kind or "DOUBLE" in kind


def _tagged(value: str, kind: Any, depth: int) -> str:
    def each(items: str, inner: Any) -> str:
        return f"list_transform({items}, lambda item{depth}: {_tagged(f'item{depth}', inner, depth + 1)})"

    if kind.id in _FLOATS:
        tagged = f"to_json({value}::DOUBLE::VARCHAR || ':' || {_FLOATS[kind.id]})"
        return f"if(isfinite({value}), {tagged}, to_json({value}::DOUBLE))"
    if kind.id not in ("list", "array", "map", "struct") or not _has_floats(str(kind)):
        return tagged_json(f"to_json({value})")
    if kind.id == "map":
        keys = f"list_transform(map_keys({value}), lambda key{depth}: ':' || key{depth}::VARCHAR)"
        return f"to_json(map({keys}, {each(f'map_values({value})', kind.children[1][1])}))"
    if kind.id == "struct":
        members = ", ".join(
            f"{literal(':' + name)}, {_tagged(f'struct_extract_at({value}, {place})', inner, depth)}"
            for place, (name, inner) in enumerate(kind.children, 1)
        )
        return f"if({value} IS NULL, NULL, json_object({members}))"
    return f"to_json({each(value, kind.children[0][1])})"
