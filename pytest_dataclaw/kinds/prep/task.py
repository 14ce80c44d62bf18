"""A prep task, from a folder of ours or from a case of a PrepBench checkout.

Loading reads next to nothing. A missing file shows when the task is staged, so that the task keeps its category.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AliasChoices, BaseModel, Field, model_validator

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.front_matter import FrontMatter, Strict, load_yaml, read_manifest, validate
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.prepbench.case import GT, ExpectedFile, checkout_of, read_case
from pytest_dataclaw.text import checked_encoding, read_text

MODEL_VARIABLE = "PREPBENCH_SIMULATOR_MODEL"

_Text = Annotated[str, Field(pattern=r"\S")]


class PrepManifest(FrontMatter):
    encoding: Annotated[str, AfterValidator(checked_encoding)] | None = None
    require_solution: bool = False


class OtherReading(Strict):
    """An edit of the reference that makes it read the request another way."""

    find: _Text
    replace: str


class Ambiguity(BaseModel, coerce_numbers_to_str=True):
    """Something that the request leaves open. PrepBench's own entries have no answer."""

    id: _Text
    kind: Any = None
    about: Any = Field(None, validation_alias=AliasChoices("about", "source_text", "intent"))
    ref: Any = None
    question: str = ""
    keywords: list[_Text] = []
    answer: str = ""
    otherwise: OtherReading | None = None


class _Written(Ambiguity, extra="forbid"):
    question: _Text
    keywords: Annotated[list[_Text], Field(min_length=1)]
    answer: _Text


class _Known(BaseModel):
    ambiguities: list[Ambiguity] = []


class _Answers(Strict):
    ambiguities: list[_Written]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({each.id for each in self.ambiguities}) < len(self.ambiguities):
            raise ValueError("two ambiguities have the same id")
        return self


@dataclass(frozen=True, kw_only=True)
class PrepTask(Task):
    folder: Path
    gt: Path
    solution: Path
    workflow: Path
    mode: str
    rules: str
    ours: bool
    technique: str = ""
    hidden: Path | None = None
    """The folder of the hidden `inputs/` and of the tables that they must give."""
    require_solution: bool = False
    encoding: str | None = None

    @property
    def replays_hidden(self) -> bool:
        """Whether the prompt asks for a program, and says that it will be run on hidden inputs."""
        return self.hidden is not None and (self.mode == "workflow" or self.require_solution)

    def request(self) -> str:
        """The request as the user first put it."""
        return read_manifest(self.manifest)[1] if self.ours else _text(self.folder / "query.md")

    def clarified(self) -> str:
        if not self.ours:
            return _text(self.folder / "query_full.md")
        answers = [f"- {each.answer}" for each in self.ambiguities()]
        return "\n".join([self.request(), "", "## Clarifications", "", *answers]) if answers else self.request()

    def ambiguities(self) -> list[Ambiguity]:
        if self.ours:
            file = self.gt / "answers.yaml"
            return list(validate(_Answers, load_yaml(_text(file), file), file).ambiguities) if file.exists() else []
        file = self.folder / "amb_kb.json"
        try:
            return validate(_Known, json.loads(_text(file)), file).ambiguities
        except json.JSONDecodeError as error:
            raise TaskError(f"{file}: not JSON: {error}") from None

    def inputs(self) -> dict[str, bytes]:
        """The input files, by their path in the workspace."""
        files = _read_inputs(self.folder)
        # Nothing lists a case's inputs. A name in the request may be a slip, so any solution must use it too.
        named = set(re.findall(r"\binput_\d+\.csv", self.clarified()))
        for name in sorted(named - {Path(path).name for path in files}):
            if not self.solution.is_file() or name in read_text(self.solution):
                raise TaskError(f"{self.folder / 'inputs' / name}: missing, though the request names it")
        return files

    def hidden_inputs(self) -> dict[str, bytes]:
        """The inputs, each replaced by the hidden file of its name where there is one."""
        assert self.hidden
        visible, hidden = self.inputs(), _read_inputs(self.hidden)
        if strays := sorted(hidden.keys() - visible.keys()):
            raise TaskError(f"{self.hidden / strays[0]}: it replaces no input. Name it as one of {', '.join(visible)}")
        return visible | hidden

    def expected(self, hidden: bool = False) -> list[ExpectedFile]:
        return read_case(self.hidden if hidden and self.hidden else self.gt, self.gt / "config.json")


def read_task(manifest: Path, settings: Settings) -> PrepTask:
    folder = manifest.parent
    root = None if manifest.name == "task.md" else checkout_of(folder)
    fields = _case_fields(root, manifest) if root else _own_fields(manifest)
    rules = settings.rules or ("prepbench" if root else "strict")
    setup: dict[str, str] = {"mode": settings.mode, "rules": rules}
    if settings.mode != "clarified":
        model = settings.environ.get(MODEL_VARIABLE, "").strip()
        setup["simulator"] = f"model:{model}" if model else "offline"
    return PrepTask(
        **fields,
        markers=("embedded",),
        has_reference=fields["workflow" if settings.mode == "workflow" else "solution"].is_file(),
        setup=setup,
        mode=settings.mode,
        rules=rules,
        ours=root is None,
    )


def _own_fields(manifest: Path) -> dict[str, Any]:
    keys, gt = validate(PrepManifest, read_manifest(manifest)[0], manifest), manifest.parent / "gt"
    paths = {"folder": manifest.parent, "gt": gt, "solution": gt / "solution.py", "workflow": gt / "workflow.json"}
    own = keys.model_dump(include={"technique", "require_solution", "encoding"})
    if (gt / "hidden/inputs").is_dir():
        paths["hidden"] = gt / "hidden"
    elif keys.require_solution:
        raise TaskError(f"{manifest}: require_solution needs inputs to run the solution on: add gt/hidden/inputs/")
    return {**keys.task_fields(manifest), **paths, **own, "category": "prep"}


def _case_fields(root: Path, manifest: Path) -> dict[str, Any]:
    name = manifest.parent.name
    folder, gt, reference = root / "data" / name, root / GT / name, root / "reference/solutions" / name
    workflow = folder / "flow_compressed.json"
    if not workflow.is_file():
        workflow = root / "tests/fixtures/workflows" / f"{name}_workflow.json"
    paths = {"folder": folder, "gt": gt, "solution": reference / "solution.py", "workflow": workflow}
    sources = (folder, gt, reference, workflow)
    return {"id": name, "kind": "prep", "manifest": manifest, "category": "PrepBench", "sources": sources, **paths}


def _read_inputs(root: Path) -> dict[str, bytes]:
    paths = [path for path in sorted((root / "inputs").rglob("*")) if path.is_file() and not path.name.startswith(".")]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    if not files:
        raise TaskError(f"{root / 'inputs'}: missing or empty. It must hold the case's input files")
    for name, data in files.items():
        if data.startswith(b"version https://git-lfs"):
            raise TaskError(f"{root / name}: a Git LFS pointer, not the data. Run `git lfs pull`")
    return files


def _text(file: Path) -> str:
    if not file.is_file():
        raise TaskError(f"{file}: missing, so the case is incomplete. Restore it from the checkout")
    if not (text := read_text(file).strip()):
        raise TaskError(f"{file}: empty, so the case is incomplete")
    return text
