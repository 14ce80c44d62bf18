"""Make mutants of the reference, and play them to see which the data rejects."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import yaml

from pytest_dataclaw import progress
from pytest_dataclaw.kinds.pipeline.derive.edits import Edit, edits_of
from pytest_dataclaw.kinds.pipeline.derive.logic import reference_sql
from pytest_dataclaw.kinds.pipeline.mutation import check_mutants
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant, PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truths

_SHORTEST_FIND = 24
"""A shorter text may be unique, but does not tell its reader where it is."""


@dataclass(frozen=True)
class Candidate:
    mutant: PipelineMutant
    place: str
    case: str


@dataclass(frozen=True)
class Mutation:
    rejected: list[Candidate]
    survivors: list[Candidate]
    unusable: int
    """How many failed to run or gave no rows, and so say nothing of the data."""
    untried: int


def candidates(task: PipelineTask) -> list[Candidate]:
    """The kinds of edit take turns, and so do the files, so that any first few are varied."""
    by_kind: dict[tuple[str, str], list[tuple[str, str, Edit]]] = {}
    for file, text in reference_sql(task).items():
        for edit in edits_of(text, task.engine.dialect):
            by_kind.setdefault((edit.kind, file), []).append((file, text, edit))
    found, names = [], Counter[str]()
    for file, text, edit in (each for turn in zip_longest(*by_kind.values()) for each in turn if each):
        names[edit.kind] += 1
        start, end = _unique_around(text, edit.start, edit.end)
        fields = {
            "name": f"{edit.kind}-{names[edit.kind]}",
            "class": edit.category,
            "why": edit.why,
            **({"file": file} if file != task.reference.name else {}),
            "find": text[start:end],
            "replace": text[start : edit.start] + edit.text + text[edit.end : end],
        }
        line = text.count("\n", 0, edit.end) + 1
        found.append(Candidate(PipelineMutant.model_validate(fields), f"{file}:{line}", edit.case))
    return found


def mutate(truths: Truths, limit: int) -> Mutation:
    """The check's own rules decide, so whatever is kept passes it."""
    found = candidates(truths.task)
    tried = found[:limit]
    progress.say(f"playing {len(tried)} mutants")
    hidden = truths.hidden() if truths.task.keys.replay else []
    findings = list(check_mutants(truths, truths.visible(), hidden, [each.mutant for each in tried])) if tried else []
    judged = [
        (each, finding) for each, finding in zip(tried, findings, strict=True) if finding.rule == "mutant-rejected"
    ]
    rejected = [each for each, finding in judged if finding.status != "broken"]
    survivors = [each for each, finding in judged if finding.status == "broken"]
    return Mutation(rejected, survivors, len(tried) - len(judged), len(found) - len(tried))


def as_yaml(mutation: Mutation) -> str:
    entries = [each.mutant.model_dump(by_alias=True, exclude_defaults=True) for each in mutation.rejected]
    order = ("name", "class", "why", "file", "find", "replace")
    ordered = [{key: entry[key] for key in order if key in entry} for entry in entries]
    text = yaml.dump(ordered, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)
    notes = ["", "# These survived. The data lacks:", *(f"#   {line}" for line in lacking(mutation.survivors))]
    return "\n".join(["# Written by `dce derive`.", text.rstrip("\n"), *(notes if mutation.survivors else []), ""])


def lacking(survivors: Sequence[Candidate]) -> Iterator[str]:
    yield from dict.fromkeys(f"{each.place}: {each.case}" for each in survivors)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Text of several lines stays on one, with its white space visible."""
        return self.represent_scalar("tag:yaml.org,2002:str", data, style='"' if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def _unique_around(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of whole words around this one, whose text occurs once. It takes in its own line before others."""
    starts = [found.start() for found in re.finditer(r"\S+", text) if found.start() <= start]
    ends = [found.end() for found in re.finditer(r"\S+", text) if found.end() >= end][::-1]
    start, end = starts.pop(), ends.pop()
    while starts or ends:
        before = bool(starts) and "\n" not in text[starts[-1] : start]
        after = bool(ends) and "\n" not in text[end : ends[-1]]
        unique = text.find(text[start:end]) == text.rfind(text[start:end])
        if unique and (end - start >= _SHORTEST_FIND or not (before or after)):
            break
        if starts and (before or not after):
            start = starts.pop()
        if ends and (after or not before):
            end = ends.pop()
    return start, end
