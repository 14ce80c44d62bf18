"""Time the HTML report on made-up trials, each with a prompt, a solution, 20 steps and a log.

Run from the repository's root: python -m benchmarks.html_report
"""

import random
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from pytest_dataclaw.results.report import write_reports
from pytest_dataclaw.results.store import load_run, write_trial
from tests.results.records import experiment, trial_files


def measure(models: int, output: Path, browser: Browser) -> float:
    rng = random.Random(0)
    words = [rng.randbytes(3).hex() for _ in range(400)]

    def text(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    for record in experiment(models, tasks=100, repeats=1):
        files = trial_files(text(400), text(200), text(150), calls=20)
        write_trial(output, record, files | {"agent.log": files["trajectory.json"]})

    start, cpu_start = time.perf_counter(), time.process_time()
    run = load_run(output)
    [path] = write_reports(run.records, output, ["html"])
    build, cpu = time.perf_counter() - start, time.process_time() - cpu_start

    page = browser.new_page()
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.locator("#heat button").first.wait_for()
    opening = time.perf_counter() - start
    start = time.perf_counter()
    page.select_option("[name=Language]", "zh")
    filtering = time.perf_counter() - start
    print(
        f"{len(run.records):>5} trials: built in {build:.1f} s ({cpu:.1f} s of CPU), "
        f"{path.stat().st_size / 1e6:.1f} MB, opened in {opening:.1f} s, filtered in {filtering:.1f} s"
    )
    return cpu


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        small, large = (measure(models, Path(folder, str(models)), chromium) for models in (4, 16))
    print(f"4 times the trials took {large / small:.1f} times the CPU")
