"""Draft a task's request and its outputs' rules, from a project's YAML and from the tables that it builds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines import Dialect
from pytest_dataclaw.kinds.pipeline.dbt.artifacts import Artifacts
from pytest_dataclaw.kinds.pipeline.derive.tokens import closing, tokenize
from pytest_dataclaw.tables.compare import Rules, compare


@dataclass(frozen=True)
class Output:
    table: str
    node: Mapping[str, Any]
    """Its model or snapshot, from dbt's manifest."""
    types: Mapping[str, str]
    key: Sequence[str]
    tolerance: Mapping[str, float]
    ignore: Sequence[str]
    dated: bool
    """On another day it has other rows, or fails to build."""

    @property
    def rules(self) -> dict[str, object]:
        rules = {"key": list(self.key), "tolerance": dict(self.tolerance), "ignore": list(self.ignore)}
        return {name: value for name, value in rules.items() if value}

    @property
    def documented(self) -> dict[str, str]:
        return {name.lower(): column["description"].strip() for name, column in self.node["columns"].items()}

    def section(self) -> list[str]:
        grain = f", with one row for each {_listed(self.key)}" if self.key else ""
        lines = [f"## {self.node['name']}", "", *filter(None, [self.node["description"].strip()]), ""]
        lines += [f"It builds `{self.table}`{grain}. Its columns are exactly these:", ""]
        for column, kind in self.types.items():
            meaning = self.documented.get(column.lower(), "").replace("\n", "\n  ")
            remark = f" It is rounded to the nearest {self.tolerance[column]:g}." if column in self.tolerance else ""
            if column in self.ignore:
                remark = " Its values are not compared."
            lines.append(f"- `{column}` ({kind}){': ' if meaning else '.'}{meaning}{remark}")
        return [*lines, ""]

    def gaps(self) -> Iterator[str]:
        """What the author should add to the request, or mend in the project."""
        if undescribed := [column for column in self.types if not self.documented.get(column.lower())]:
            yield f"{self.table}: the YAML does not describe {', '.join(undescribed)}: do so in task.md"
        if stale := sorted(self.documented.keys() - {column.lower() for column in self.types}):
            yield f"{self.table}: the YAML describes {', '.join(stale)}, which the model does not have"
        if self.dated:
            yield f"{self.table}: its rows depend on today's date, so the check will fail: make that date a var"
        if self.ignore:
            yield f"{self.table}: the values of {', '.join(self.ignore)} differ from build to build, and are ignored"


def key_of(parsed: Artifacts, model: str, rows: pa.Table, unusable: Sequence[str]) -> list[str]:
    """The first columns that a test of the model says are unique, and that are so in these rows."""
    columns = {name.lower(): name for name in rows.column_names if name not in unusable}
    for test in parsed.manifest["nodes"].values():
        if test.get("attached_node") != model or not (about := test.get("test_metadata")):
            continue
        named = {"unique": [test["column_name"]]}.get(about["name"], about["kwargs"].get("combination_of_columns"))
        if isinstance(named, list) and named and all(str(name).lower() in columns for name in named):
            key = [columns[name.lower()] for name in named]
            plain = not any(rows[name].null_count or pa.types.is_nested(rows[name].type) for name in key)
            if plain and rows.group_by(key).aggregate([]).num_rows == rows.num_rows:
                return key
    return []


def tolerance_of(parsed: Artifacts, model: str, rows: pa.Table, dialect: Dialect) -> dict[str, float]:
    """One unit in the last place, for each float that the model or one before it names as `round(..., n) AS name`.

    The order in which floats are added decides which way a half is rounded.
    """
    nodes, places = parsed.manifest["nodes"], dict[str, int]()
    for key in (model, *sorted(parsed.upstream(model))):
        if key in nodes:
            places = dict(_rounded(nodes[key]["raw_code"], dialect)) | places
    return {
        column.name: float(f"1e-{places[column.name.lower()]}")
        for column in rows.schema
        if pa.types.is_floating(column.type) and column.name.lower() in places
    }


def _rounded(code: str, dialect: Dialect) -> Iterator[tuple[str, int]]:
    """The name and the n of each `round(..., n) AS name`."""
    tokens = tokenize(code, dialect)
    words = [token.word for token in tokens]
    for at in range(1, len(words)):
        if words[at - 1 : at + 1] == ["ROUND", "("]:
            end = closing(tokens, at)
            match words[end - 2 : end + 3]:
                case [",", places, ")", "AS", name] if places.isdecimal():
                    yield name.lower(), int(places)


def differing_columns(one: pa.Table, other: pa.Table, tolerance: Mapping[str, float]) -> list[str]:
    """Those that the other table lacks, or has other values in."""

    def same(name: str) -> bool:
        rules = Rules(tolerance={name: tolerance[name]} if name in tolerance else {})
        return name in other.column_names and compare(one.select([name]), other.select([name]), rules).equal

    return [name for name in one.column_names if not same(name)]


def request_to_build(files: Sequence[str], outputs: Sequence[Output], referred_to: bool) -> str:
    lines = [f"Add {_listed(files)} to this dbt project. Build on the models that it has."]
    if referred_to:
        lines.append("Other parts of the project refer to what you add, so dbt cannot parse it until that exists.")
    return _joined([*lines, "", *(line for output in outputs for line in output.section())])


def request_to_repair(symptoms: Sequence[str], outputs: Sequence[Output]) -> str:
    lines = ["This dbt project builds without an error, but its results are wrong.", ""]
    lines += [*(f"- {symptom}" for symptom in symptoms), "", "Find the cause in the project, and mend it.", ""]
    return _joined([*lines, *(line for output in outputs for line in output.section())])


def symptom(output: Output, right: pa.Table, wrong: pa.Table | None) -> str:
    """What a user of the table would notice. It gives no value away."""
    if wrong is None:
        return f"`{output.table}` is missing."
    if right.num_rows != wrong.num_rows:
        return f"`{output.table}` has too {'many' if wrong.num_rows > right.num_rows else 'few'} rows."
    columns = [name for name in differing_columns(right, wrong, output.tolerance) if name not in output.ignore]
    return f"`{output.table}` is wrong{f' in {_listed(columns)}' if columns else ''}."


def _listed(names: Sequence[str]) -> str:
    *first, last = (f"`{name}`" for name in names)
    return f"{', '.join(first)} and {last}" if first else last


def _joined(lines: Sequence[str]) -> str:
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip() + "\n"
