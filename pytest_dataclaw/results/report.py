"""Experiment reports: one set of records as JSON, Markdown and HTML."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import encode, json_bytes, write_whole, writing
from pytest_dataclaw.results.entrants import entrants
from pytest_dataclaw.results.plan import Plan, dump_plan, tidy_plan, write_plan
from pytest_dataclaw.results.prices import Prices, load_prices
from pytest_dataclaw.results.record import FORMAT, Record
from pytest_dataclaw.results.store import identity, trial_folder
from pytest_dataclaw.results.summary import summarize

__all__ = ["FORMATS", "check_formats", "load_prices", "write_plan", "write_reports"]

FORMATS = ("json", "md", "html")


def check_formats(formats: Iterable[str]) -> list[str]:
    """Return each format once. An item may hold several, separated by commas."""
    names = [name.strip().lower() for item in formats for name in item.split(",") if name.strip()]
    for name in names:
        if name not in FORMATS:
            raise SetupError(f"There is no report format {json.dumps(name)}. Choose from {', '.join(FORMATS)}.")
    return list(dict.fromkeys(names))


def write_reports(
    records: Iterable[Record],
    output: Path,
    formats: Iterable[str],
    planned: Plan | None = None,
    prices: Prices | None = None,
    *,
    folders: Mapping[str, Path] | None = None,
    title: str | None = None,
) -> list[Path]:
    """`folders` says, by identity, where the trials' files are if they are not under `output`."""
    names, plan, prices = check_formats(formats), tidy_plan(planned), prices or {}
    if not names:
        return []
    found = entrants(records, plan)
    standings = summarize(found, prices)

    def folder_of(record: Record) -> Path:
        return (folders or {}).get(identity(record)) or output / trial_folder(record)

    def render(name: str) -> bytes:
        if name == "md":
            from pytest_dataclaw.results.markdown import markdown_report

            return encode(markdown_report(found, standings, title))
        if name == "html":
            from pytest_dataclaw.results.html import html_report

            return encode(html_report(found, standings, prices, folder_of, title))
        return json_bytes(
            {
                "format": FORMAT,
                "summary": [asdict(standing) for standing in standings],
                "prices": {model: price.model_dump() for model, price in sorted(prices.items())},
                "planned": dump_plan(plan),
                "trials": [record.model_dump() for entrant in found for record in entrant.records],
            }
        )

    contents = {name: render(name) for name in names}
    with writing(output), _free_stem(output) as stem:
        paths = [output / f"{stem}.{name}" for name in names]
        for path, content in zip(paths, contents.values(), strict=True):
            write_whole(path, content)
    return paths


@contextmanager
def _free_stem(output: Path) -> Iterator[str]:
    """A name that sorts by time, and that no other run has used or can take meanwhile."""
    output.mkdir(parents=True, exist_ok=True)
    moment = datetime.now(UTC)
    while True:
        stem = f"experiment_report_{moment:%Y%m%d_%H%M%S_%f}"
        moment += timedelta(microseconds=1)
        claim = output / f".{stem}"
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        try:
            if not any((output / f"{stem}.{name}").exists() for name in FORMATS):
                yield stem
                return
        finally:
            claim.unlink()
