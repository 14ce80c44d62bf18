"""dce report: merge runs and shards into one report."""

from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.prices import load_prices, price_of
from pytest_dataclaw.results.report import check_formats, write_reports
from pytest_dataclaw.results.table import score_table
from pytest_dataclaw.results.wording import one_line
from pytest_dataclaw.suites.harbor.job import load_with_jobs

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def report(
    runs: Annotated[
        list[Path] | None, typer.Argument(help="Output folders, JSON reports or Harbor jobs.", show_default="reports")
    ] = None,
    formats: Annotated[str, typer.Option("--format", help="Which reports to write.")] = "json,md,html",
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write them to.")] = Path("reports"),
    prices: Annotated[Path | None, typer.Option(help="Dollars per million tokens by model, as YAML or JSON.")] = None,
    title: Annotated[str | None, typer.Option(help="The heading of the Markdown and HTML reports.")] = None,
) -> None:
    """Merge runs into JSON, Markdown and HTML reports, and print their score table."""
    names, paths = check_formats([formats]), runs or [Path("reports")]
    given = load_prices(prices) if prices else {}
    run = load_with_jobs(*paths)
    if not run.records and not run.planned:
        raise SetupError(f"{', '.join(map(str, paths))}: no trial is here. Name the --dce-output folder of a run.")
    known = run.prices | given
    written = write_reports(run.records, output, names, run.planned, known, folders=run.folders, title=title)
    print(*score_table(run.records, run.planned, known), sep="\n")
    if unpriced := {r.model for r in run.records if r.model and (prices or r.usage.total) and not price_of(r, known)}:
        print(one_line(f"There is no price for {', '.join(sorted(unpriced))}, so the cost is unknown. See --prices."))
    for path in written:
        print(f"Wrote {path}")
