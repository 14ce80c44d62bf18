"""A question task as its folder describes it: one of ours with a `task.md`, or one of DAB's queries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import DceError, TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import FrontMatter, read_manifest, validate
from pytest_dataclaw.kinds.mutants import Mutant, read_mutants
from pytest_dataclaw.kinds.question import dataset
from pytest_dataclaw.kinds.question.dataset import DatabaseSource
from pytest_dataclaw.suites.dab import checkout as dab
from pytest_dataclaw.tables.formats import saved_as
from pytest_dataclaw.text import checked_encoding

DAB_CATEGORY = "dab/"


class QuestionManifest(FrontMatter):
    encoding: Annotated[str, AfterValidator(checked_encoding)] | None = None
    ordered: bool = False
    header: bool | None = None


@dataclass(frozen=True, kw_only=True)
class QuestionTask(Task):
    question: str
    databases: tuple[DatabaseSource, ...]
    answers: Path
    """The folder of the ground truth and the validator."""
    hints: bool
    technique: str = ""
    ordered: bool = False
    """Whether the order of the answer's rows counts."""
    header: bool | None = None
    """Whether the truth's first row names its columns. None if the task does not say."""
    encoding: str | None = None
    dab: tuple[str, str] | None = None
    """The dataset and the query, as a DAB submission names them."""
    problem: str | None = None
    """Why this DAB query cannot be read. It is still a task, so that its runs show as missing."""

    @property
    def dataset(self) -> Path:
        return self.manifest.parent.parent

    @property
    def reference(self) -> Path:
        return self.answers / "solution.py"

    @property
    def truth_file(self) -> Path:
        """The oracle if there is one, else the saved answer."""
        oracle = self.answers / "oracle.py"
        return oracle if oracle.is_file() else saved_as(self.answers / dab.TRUTH)

    @property
    def validator(self) -> Path | None:
        return self.answers / dab.VALIDATE if (self.answers / dab.VALIDATE).is_file() else None

    def mutants(self) -> list[Mutant]:
        return read_mutants(self.answers / "mutants.yaml", list[Mutant])


def read_task(manifest: Path, hints: bool) -> QuestionTask:
    if manifest.name == dab.MANIFEST:
        return _read_dab_query(manifest, hints)
    front, question = read_manifest(manifest)
    keys, folder = validate(QuestionManifest, front, manifest), manifest.parent
    if not (folder.parent / dab.CONFIG).is_file():
        raise TaskError(f"{manifest}: a question's folder belongs in its dataset's, beside a {dab.CONFIG}")
    return QuestionTask(
        **keys.task_fields(manifest) | _of_dataset(folder, dataset.read_sources(folder.parent), hints),
        category=f"questions/{folder.parent.name}",
        has_reference=(folder / "gt" / "solution.py").is_file(),
        question=question,
        answers=folder / "gt",
        technique=keys.technique,
        ordered=keys.ordered,
        header=keys.header,
        encoding=keys.encoding,
    )


def _read_dab_query(manifest: Path, hints: bool) -> QuestionTask:
    folder, question, problem = manifest.parent, "", None
    name, number = folder.parent.name.removeprefix("query_"), folder.name.lstrip("query_")
    databases: tuple[DatabaseSource, ...] = ()
    try:
        databases = dataset.read_sources(folder.parent)
        question = dab.read_question(manifest)
    except (DceError, OSError) as error:
        problem = str(error)
    return QuestionTask(
        **_of_dataset(folder, databases, hints),
        id=f"{name.lower()}_query{number}",
        kind="question",
        manifest=manifest,
        category=DAB_CATEGORY + name.lower(),
        has_reference=False,
        timeout=dab.SECONDS,
        question=question,
        answers=folder,
        dab=(name, number),
        problem=problem,
    )


def _of_dataset(folder: Path, databases: tuple[DatabaseSource, ...], hints: bool) -> dict[str, Any]:
    engines = tuple(sorted({source.engine for source in databases}))
    shared = [folder.parent / name for name in (dab.CONFIG, dataset.DESCRIPTION, *dataset.HINTS, dataset.GENERATOR)]
    return {
        "sources": (folder, *filter(Path.exists, shared), *(source.path for source in databases if source.path)),
        "engines": engines,
        "markers": ("embedded",) if engines and all(engine_spec(name).embedded for name in engines) else (),
        "setup": {"hints": hints},
        "databases": databases,
        "hints": hints,
    }
