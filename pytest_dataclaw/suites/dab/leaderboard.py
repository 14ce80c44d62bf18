"""DAB's leaderboard: its submission file, and its average."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from statistics import fmean

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.statistics import best_of
from pytest_dataclaw.text import read_text

_FORM = "a submission is a JSON array of objects with dataset, query, run and answer"


@dataclass(frozen=True)
class Entry:
    dataset: str
    query: str
    run: int
    answer: str

    @property
    def task_id(self) -> str:
        return f"{self.dataset.lower()}_query{self.query}"


def write_submission(file: Path, entries: Sequence[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.dataset.lower(), int(entry.query), entry.run))
    items = [{**asdict(entry), "run": str(entry.run)} for entry in ordered]
    file.write_text(json.dumps(items, indent=1) + "\n", encoding="utf-8")


def read_submission(file: Path) -> list[Entry]:
    try:
        items = json.loads(read_text(file), strict=False)
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{file}: not valid JSON ({error}): {_FORM}") from None
    if not isinstance(items, list) or not items:
        raise SetupError(f"{file}: {_FORM}")
    entries: dict[tuple[str, int], Entry] = {}
    for place, item in enumerate(items, 1):
        try:
            dataset, answer = item["dataset"].strip().removeprefix("query_"), item["answer"]
            query, run = (int(str(item[key]).lower().removeprefix(key).lstrip("_")) for key in ("query", "run"))
        except KeyError as error:
            raise SetupError(f"{file}, entry {place}: it lacks {error}: {_FORM}") from None
        except (AttributeError, TypeError, ValueError):
            raise SetupError(f"{file}, entry {place}: {_FORM}, of which query and run are whole numbers") from None
        text = answer if isinstance(answer, str) else "" if answer is None else json.dumps(answer, ensure_ascii=False)
        entry = Entry(dataset, str(query), run, text)
        if entries.setdefault((entry.task_id, run), entry) is not entry:
            raise SetupError(f"{file}, entry {place}: run {run} of {entry.task_id} is given twice: keep one")
    return list(entries.values())


def pass_at_k(queries: Sequence[Sequence[bool]], k: int) -> float:
    """The mean over one dataset's queries. A query with no run is 0, and one with fewer than k has only those."""
    return fmean(best_of(runs, min(k, len(runs))) if runs else 0.0 for runs in queries)


def average(datasets: Mapping[str, Sequence[Sequence[bool]]], k: int) -> float:
    """Each dataset counts alike, however many queries it has."""
    return fmean(pass_at_k(queries, k) for queries in datasets.values())


def spans(numbers: Sequence[int]) -> str:
    """Write numbers as ranges, such as `0-3, 7`."""
    runs = [[n for _, n in group] for _, group in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
