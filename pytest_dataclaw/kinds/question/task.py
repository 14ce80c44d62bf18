"""A question task as its folder describes it: one of ours with a `task.md`, or one of DAB's queries."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_dataclaw.engines import engine_class
from pytest_dataclaw.errors import DceError, TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import FrontMatter, read_manifest, validate
from pytest_dataclaw.kinds.mutants import Mutant, read_mutants
from pytest_dataclaw.kinds.question import dataset
from pytest_dataclaw.kinds.question.dataset import Source
from pytest_dataclaw.tables.text import read_text

DAB_MANIFEST = "query.json"
DAB_CATEGORY = "dab/"
TRUTH = "ground_truth.csv"
VALIDATOR = "validate.py"

_DAB_QUERY = re.compile(r"query_?(\d+)")
_DAB_SECONDS = 3600.0


class Keys(FrontMatter):
    ordered: bool = False


@dataclass(frozen=True, kw_only=True)
class QuestionTask(Task):
    question: str
    databases: tuple[Source, ...]
    answers: Path
    """The folder of the ground truth and the validator."""
    hints: bool
    technique: str = ""
    ordered: bool = False
    """Whether the order of the answer's rows counts."""
    dab: tuple[str, str] | None = None
    """The names of its dataset and itself in a DAB submission."""
    problem: str | None = None
    """Why it cannot be set. Such a DAB query keeps its id, so that its runs show as missing."""

    @property
    def dataset(self) -> Path:
        return self.manifest.parent.parent

    @property
    def reference(self) -> Path:
        return self.answers / "solution.py"

    @property
    def validator(self) -> Path | None:
        return self.answers / VALIDATOR if (self.answers / VALIDATOR).is_file() else None

    def mutants(self) -> list[Mutant]:
        return read_mutants(self.answers / "mutants.yaml", list[Mutant])


def is_dab_query(folder: Path) -> bool:
    """DAB's folders of results are named alike, and hold none of these files."""
    signs = [folder.parent / dataset.CONFIG, *(folder / name for name in (DAB_MANIFEST, TRUTH, VALIDATOR))]
    return bool(_DAB_QUERY.fullmatch(folder.name)) and folder.is_dir() and any(sign.exists() for sign in signs)


def read_task(manifest: Path, hints: bool) -> QuestionTask:
    if manifest.name == DAB_MANIFEST:
        return _read_dab_query(manifest, hints)
    front, question = read_manifest(manifest)
    keys, folder = validate(Keys, front, manifest), manifest.parent
    if not (folder.parent / dataset.CONFIG).is_file():
        raise TaskError(f"{manifest}: a question's folder belongs in its dataset's, beside a {dataset.CONFIG}")
    return QuestionTask(
        **keys.task_fields(manifest) | _of_dataset(folder, dataset.read_sources(folder.parent), hints),
        category=f"questions/{folder.parent.name}",
        has_reference=(folder / "gt" / "solution.py").is_file(),
        question=question,
        answers=folder / "gt",
        technique=keys.technique,
        ordered=keys.ordered,
    )


def _read_dab_query(manifest: Path, hints: bool) -> QuestionTask:
    folder, question, problem = manifest.parent, "", None
    name, number = folder.parent.name.removeprefix("query_"), folder.name.lstrip("query_")
    databases: tuple[Source, ...] = ()
    try:
        databases = dataset.read_sources(folder.parent)
        question = _question(manifest)
    except (DceError, OSError) as error:
        problem = str(error)
    return QuestionTask(
        **_of_dataset(folder, databases, hints),
        id=f"{name.lower()}_query{number}",
        kind="question",
        manifest=manifest,
        category=DAB_CATEGORY + name.lower(),
        has_reference=False,
        timeout=_DAB_SECONDS,
        question=question,
        answers=folder,
        dab=(name, number),
        problem=problem,
    )


def _question(manifest: Path) -> str:
    dataset.require(manifest)
    try:
        found = json.loads(read_text(manifest), strict=False)
    except ValueError as error:
        raise TaskError(f"{manifest}: not valid JSON ({error}): it should hold the question in double quotes") from None
    question = found.get("query") if isinstance(found, dict) else found
    if not isinstance(question, str) or not question.strip():
        raise TaskError(f"{manifest}: it should hold the question as a string, or as an object's `query`")
    return question.strip()


def _of_dataset(folder: Path, databases: tuple[Source, ...], hints: bool) -> dict[str, Any]:
    engines = tuple(sorted({source.engine for source in databases}))
    shared = [folder.parent / name for name in (dataset.CONFIG, dataset.DESCRIPTION, *dataset.HINTS, dataset.GENERATOR)]
    return {
        "sources": (folder, *filter(Path.exists, shared), *(source.path for source in databases if source.path)),
        "engines": engines,
        "markers": ("embedded",) if engines and all(engine_class(name).embedded for name in engines) else (),
        "setup": {"hints": hints},
        "databases": databases,
        "hints": hints,
    }
