"""dce report: merge runs and shards into one report."""

from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.report import check_formats, load_prices, write_reports
from pytest_dataclaw.results.store import load_run
from pytest_dataclaw.results.table import one_line, score_table

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def report(
    runs: Annotated[
        list[Path] | None, typer.Argument(help="Output folders or JSON reports.", show_default="reports")
    ] = None,
    formats: Annotated[str, typer.Option("--format", help="Which reports to write.")] = "json,md,html",
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write them to.")] = Path("reports"),
    prices: Annotated[Path | None, typer.Option(help="Dollars per million tokens by model, as YAML or JSON.")] = None,
    title: Annotated[str | None, typer.Option(help="The heading of the Markdown and HTML reports.")] = None,
) -> None:
    """Merge runs into JSON, Markdown and HTML reports, and print their score table."""
    names, paths = check_formats([formats]), runs or [Path("reports")]
    given = load_prices(prices) if prices else {}
    run = load_run(*paths)
    if not run.records and not run.planned:
        raise SetupError(f"{', '.join(map(str, paths))}: no trial is here. Name the --dce-output folder of a run.")
    written = write_reports(
        run.records, output, names, run.planned, run.prices | given, folders=run.folders, title=title
    )
    print(*score_table(run.records, run.planned), sep="\n")
    if prices and (unpriced := {record.model for record in run.records if record.model} - {*run.prices, *given}):
        print(one_line(f"{prices} has no price for {', '.join(sorted(unpriced))}, so their cost is unknown."))
    for path in written:
        print(f"Wrote {path}")
