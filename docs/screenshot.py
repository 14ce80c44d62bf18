"""Take the README's picture of an HTML report: python docs/screenshot.py RUN... [--title TEXT] [--output FILE]"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from pytest_dataclaw.results.report import write_reports
from pytest_dataclaw.results.store import load_run

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("runs", nargs="+", type=Path, help="output folders or JSON reports")
parser.add_argument("--title", help="the heading: say what produced the run")
parser.add_argument("--output", type=Path, default=Path(__file__).with_name("report.png"))
parser.add_argument("--height", type=int, default=1000)
args = parser.parse_args()

run = load_run(*args.runs)
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    [report] = write_reports(
        run.records, Path(folder), ["html"], run.planned, run.prices, folders=run.folders, title=args.title
    )
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": args.height})
    page.goto(report.as_uri())
    page.screenshot(path=args.output)
print(f"Wrote {args.output}")
