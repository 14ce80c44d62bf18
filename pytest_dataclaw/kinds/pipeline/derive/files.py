"""A task's visible rows as typed tables, and other rows as the files of `gt/hidden/`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml

from pytest_dataclaw.kinds.pipeline.data_files import SCHEMA, STEPS, init_files, table_named
from pytest_dataclaw.kinds.pipeline.sampling import without_literal_rows
from pytest_dataclaw.kinds.pipeline.steps.night import Night
from pytest_dataclaw.kinds.pipeline.steps.reading import STEP_FILE
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.names import align
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.tables.types import conform, infer_types

_NIGHT = "dce_night"
"""Rows that arrive later join their table, so that they change with it. This column says when each row comes."""
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d{1,9})?$"


@dataclass(frozen=True)
class Seed:
    path: str
    delimiter: str


@dataclass(frozen=True)
class DataFiles:
    task: PipelineTask
    tables: Tables
    ddl: str
    """Every statement of `init/` that holds no rows."""
    texts: Tables
    """The tables that came from text files, as they were read."""
    from_statements: bool
    """Whether any rows came from INSERT or COPY."""
    seeds: Mapping[str, Seed]
    nights: Sequence[Night]

    def write(self, tables: Tables, folder: Path) -> None:
        """What is as in `init/` is left out, since `gt/hidden/` inherits it."""
        folder.mkdir(parents=True)
        if self.from_statements:
            for key in init_files(self.task):
                if not table_named(key) and key != STEPS:
                    (folder / key).write_text(f"-- Its statements are in {SCHEMA}, and its rows in the data files.\n")
            (folder / SCHEMA).write_text(f"{self.ddl}\n;\n", encoding="utf-8")
        for name, rows in tables.items():
            changed = not rows.equals(self.tables[name])
            if (seed := self.seeds.get(name)) and changed:
                (file := folder / "workspace" / seed.path).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(_csv(rows, seed.delimiter))
            elif not seed and (changed or self.from_statements):
                self._write_table(name, _of_night(rows, 1), folder)
        for night in self.nights[1:]:
            (own := folder / STEPS / f"night_{night.number}").mkdir(parents=True)
            keys = {"params": dict(night.params), "expire": dict(night.expire), "skip": night.skip}
            keys["stop_after"] = night.stop_after if night.stop_after == "each" else list(night.stop_after)
            text = yaml.safe_dump({key: value for key, value in keys.items() if value}, allow_unicode=True)
            (own / STEP_FILE).write_text(text, encoding="utf-8")
            for name in night.arrive:
                self._write_table(name, _of_night(tables[name], night.number), own)

    def _write_table(self, name: str, rows: pa.Table, folder: Path) -> None:
        if not (name in self.texts and self._as_csv(name, rows, folder / f"{name}.csv")):
            pq.write_table(rows, folder / f"{name}.parquet")

    def _as_csv(self, name: str, rows: pa.Table, file: Path) -> bool:
        """CSV is easier to review, but will do only if it reads back as the same values and types."""
        options = self.task.keys.model_dump(include={"null_values", "dates", "encoding"}, exclude_none=True)
        try:
            file.write_bytes(_csv(rows))
            back = read_table(file, **options)
            same_types = infer_types(back).schema.types == infer_types(self.texts[name]).schema.types
            if same_types and conform(back, rows.schema).equals(rows):
                return True
        except (TableError, pa.ArrowException):
            pass
        file.unlink(missing_ok=True)
        return False


def read_files(task: PipelineTask, visible: Truth) -> DataFiles:
    data, loaded, nights = visible.scenario.data, visible.first.before, visible.scenario.nights
    plain = without_literal_rows(data, loaded, task.engine.dialect)
    from_statements = plain.ddl != data.ddl or plain.scripts != data.scripts
    tables, texts = dict(plain.tables), {}
    if not from_statements:
        texts = {name: data.tables[name] for name in data.untyped}
        tables = {name: _as_loaded(given, loaded.get(name, given)) for name, given in data.tables.items()}
    for name in {name for night in nights for name in night.arrive}:
        first = tables.get(name, loaded[name])
        parts = {1: first} | {n.number: conform(n.arrive[name], first.schema) for n in nights[1:] if name in n.arrive}
        tables[name] = pa.concat_tables(
            rows.append_column(_NIGHT, pa.repeat(n, len(rows))) for n, rows in parts.items()
        )
    seeds = {}
    for name, path in task.runner.seeds(task.workspace()).items():
        tables[name], seeds[name] = _read_seed(task, path)
    return DataFiles(task, tables, "\n;\n".join([plain.ddl, *plain.scripts]), texts, from_statements, seeds, nights)


def _as_loaded(given: pa.Table, loaded: pa.Table) -> pa.Table:
    """The file's own columns and order of rows, with the types that the engine gave them."""
    places = zip(given.schema, align(given.column_names, loaded.column_names), strict=True)
    return conform(
        given, pa.schema([(own.name, own.type if at is None else loaded.field(at).type) for own, at in places])
    )


def _of_night(rows: pa.Table, number: int) -> pa.Table:
    return rows.filter(pc.equal(rows[_NIGHT], number)).drop_columns(_NIGHT) if _NIGHT in rows.column_names else rows


def _read_seed(task: PipelineTask, path: str) -> tuple[pa.Table, Seed]:
    """dbt infers a seed's types from its text, so all but plain numbers keep their spelling."""
    folders = filter(None, [task.folder / "init", task.base])
    file = next(file for folder in folders if (file := folder / "workspace" / path).is_file())
    rows, header = read_table(file, null_values=("",)), file.read_bytes().partition(b"\n")[0].decode(errors="replace")
    for place, texts in enumerate(rows.columns):
        if pc.all(pc.match_substring_regex(texts, _PLAIN_NUMBER)).as_py():
            scale = max(len(text.partition(".")[2]) for text in texts.drop_null().unique().to_pylist())
            rows = rows.set_column(
                place, rows.field(place).name, texts.cast(pa.decimal128(24, scale) if scale else pa.int64())
            )
    return rows, Seed(path, max(",;|\t", key=header.count))


def _csv(rows: pa.Table, delimiter: str = ",") -> bytes:
    """Null is an empty cell, and empty text is `""`."""
    needs_quotes = re.compile(rf'[{delimiter}"\r\n]|\A\s|\s\Z|\A(NULL|\\N|)\Z')

    def cell(text: str | None) -> str:
        if text is None:
            return ""
        return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) else text

    lines = [rows.column_names, *zip(*(column.cast(pa.string()).to_pylist() for column in rows.columns), strict=True)]
    return "".join(delimiter.join(map(cell, line)) + "\n" for line in lines).encode()
