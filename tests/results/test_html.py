"""The HTML report in a real Chromium that is offline."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.results.report import write_reports
from pytest_dataclaw.results.store import write_trial
from tests.results.records import HOSTILE, experiment, planned, record, trial_files
from tests.support import need, run_dce

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def opened():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    need(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        @contextmanager
        def open_report(path):
            requests, errors = [], []
            with browser.new_context(offline=True) as context:
                context.set_default_timeout(120_000)
                page = context.new_page()
                page.on("request", lambda request: requests.append(request.url))
                page.on("pageerror", lambda error: errors.append(error.message))
                page.on("console", lambda message: errors.append(message.text))
                page.goto(path.as_uri())
                yield page
            assert (requests, errors) == ([path.as_uri()], [])

        yield open_report
        browser.close()


def test_a_click_leads_from_the_heat_map_to_prompt_steps_solution_and_differing_rows(tmp_path, opened):
    wrong = record("订单_001", 0.6, reason="1 of 3 rows differs\n华东  12.5  13.0", usage=Usage(input_tokens=9000))
    for one in (wrong, record("订单_001", 1.0, repeat=2), record("订单_001", 1.0, model="b")):
        write_trial(tmp_path / "run", one, trial_files(solution=f"SELECT '华东', {one.repeat}"))
    assert run_dce("report", str(tmp_path / "run"), f"--output={tmp_path / 'out'}", "--format=html").code == 0
    shutil.rmtree(tmp_path / "run")

    with opened(*(tmp_path / "out").iterdir()) as page:
        expect(page.locator("#leaderboard > div tbody tr")).to_contain_text(["codex/b", "codex/a"])
        expect(page.locator("#leaderboard")).to_contain_text("codex/b cannot be told from codex/a")
        expect(page.locator("#chart .point")).to_have_count(1)
        expect(page.locator("#heat button")).to_have_text(["1.00 ✓", "0.80"])
        page.locator("#heat button").last.click()
        trial = page.get_by_role("dialog")
        trial.get_by_text("Prompt", exact=True).click()
        for text in ("华东  12.5  13.0", "统计每个店铺的净收入。", "SELECT '华东', 1", "先看表结构。", "ods.orders"):
            expect(trial.get_by_text(text).first).to_be_visible()
        trial.get_by_role("button", name="Repeat 2").click()
        expect(trial).to_contain_text("SELECT '华东', 2")
        page.keyboard.press("Escape")
        expect(trial).to_be_hidden()


def test_markup_and_escapes_stay_text(tmp_path, opened):
    fields = dict.fromkeys(["model", "category", "language", "reason", "isolation", "started_at"], HOSTILE)
    hostile = record(HOSTILE, 0.6, flags=[HOSTILE], usage=Usage(output_tokens=5), **fields)
    write_trial(tmp_path, hostile, trial_files(HOSTILE, HOSTILE, HOSTILE))
    with opened(*write_reports([hostile, record()], tmp_path, ["html"], title=HOSTILE)) as page:
        page.locator("#trials button").first.click()
        expect(page.locator("dialog pre", has_text="<img src=x onerror=window.hacked=1>")).to_have_count(6)
        expect(page.locator("dialog pre").first).to_contain_text(r"\x1b[2J")
        expect(page.locator("#leaderboard tbody th").nth(1)).to_contain_text("</script></pre><img src=x")
        assert [page.locator(tag).count() for tag in ("img", "a", "script")] == [0, 0, 2]
        assert page.evaluate("window.hacked") is None
        assert "\x1b" not in page.content()


def test_faults_lost_trials_and_damaged_or_absent_files_are_shown_as_such(tmp_path, opened):
    outage, damaged = record("t1", None, reason="provider outage"), record("t2", 0.0)
    write_trial(tmp_path, damaged, {"trajectory.json": b"{", "solution.py": b"\xff\0"})
    [path] = write_reports([outage, damaged], tmp_path, ["html"], planned(record("t3")))
    with opened(path) as page:
        expect(page.locator("#heat button")).to_have_text(["?", "0.00", "?"])
        for n, texts in enumerate([["provider outage", "were not found"], ["is damaged", "[not text]"], ["no record"]]):
            page.locator("#heat button").nth(n).click()
            for text in texts:
                expect(page.get_by_role("dialog")).to_contain_text(text)
            page.get_by_role("button", name="Close").click()


def test_a_report_of_1600_trials_filters_and_stays_small(tmp_path, opened):
    records = list(experiment(models=16, tasks=100, repeats=1))
    [path] = write_reports(records, tmp_path, ["html"])
    assert path.stat().st_size < 2_000_000
    with opened(path) as page:
        expect(page.locator("#heat button")).to_have_count(1600)
        expect(page.locator("#chart .point")).to_have_count(16)
        page.locator("#more").click()
        expect(page.locator("#trials tbody tr")).to_have_count(100)

        page.select_option("[name=Engine]", "mysql")
        page.select_option("[name=Language]", "zh")
        page.select_option("[name=Result]", "solved")
        kept = [one for one in records if one.engine == "mysql" and one.language == "zh" and one.solved]
        expect(page.locator("#count")).to_have_text(f"{len(kept)} of 1600 trials")
        page.fill("#search", "MYSQL_001")
        expect(page.locator("#heat button")).to_have_count(sum(one.task_id == "mysql_001" for one in kept))
