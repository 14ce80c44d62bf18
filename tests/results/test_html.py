"""What the HTML report shows of one trial, and how it is reached."""

import shutil

import pytest
from playwright.sync_api import expect

from pytest_dataclaw.results.record import Mistake, Objective, Usage
from pytest_dataclaw.results.report import write_reports
from pytest_dataclaw.results.store import write_trial
from tests.agents.rig import AGENTS, SOLVE, for_every_agent, run_trials
from tests.model_server import ModelServer, Say, Shell
from tests.results.records import HOSTILE, experiment, planned, record, trial_files
from tests.support import run_dce


def test_a_click_leads_from_the_heat_map_to_prompt_steps_solution_and_differing_rows(tmp_path, opened):
    wrong = record("订单_001", 0.6, reason="1 of 3 rows differs\n华东  12.5  13.0", usage=Usage(input_tokens=9000))
    for one in (wrong, record("订单_001", 1.0, repeat=2), record("订单_001", 1.0, model="b")):
        write_trial(tmp_path / "run", one, trial_files(solution=f"SELECT '华东', {one.repeat}"))
    assert run_dce("report", str(tmp_path / "run"), f"--output={tmp_path / 'out'}", "--format=html").code == 0
    shutil.rmtree(tmp_path / "run")

    with opened(*(tmp_path / "out").iterdir()) as page:
        expect(page.locator("#ranking tbody tr")).to_contain_text(["codex/b", "codex/a"])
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
    fields |= {"warnings": [HOSTILE], "mistake": Mistake(name=HOSTILE, why=HOSTILE, category=HOSTILE)}
    fields["objective"] = Objective(name=HOSTILE, baseline=1, best_known=2, progress=float("nan"))
    hostile = record(HOSTILE, 0.6, flags=[HOSTILE], usage=Usage(output_tokens=5), **fields)
    write_trial(tmp_path, hostile, trial_files(HOSTILE, HOSTILE, HOSTILE) | {"agent.log": HOSTILE.encode()})
    with opened(*write_reports([hostile, record()], tmp_path, ["html"], title=HOSTILE)) as page:
        page.locator("#trials button").first.click()
        expect(page.locator("dialog pre", has_text="<img src=x onerror=window.hacked=1>")).to_have_count(7)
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


def test_a_trial_shows_its_mistake_objective_warning_tokens_code_and_the_end_of_its_log(tmp_path, opened):
    one = record(
        score=0.4,
        kind="prep",
        mistake=Mistake(name="counts-refunds", why="Refunds are kept.", category="missing filter"),
        objective=Objective(name="bytes_read", value=5e6, baseline=9e7, best_known=1e6, progress=0.642),
        warnings=["differs on the sample"],
        usage=Usage(input_tokens=9000, cache_write_tokens=2000, output_tokens=500, reasoning_tokens=300),
    )
    files = {"result/a.csv": b"a\n1", "workspace/solution.py": b"import pandas", "workspace/in.csv": b"an input"}
    write_trial(tmp_path, one, files | {"agent.log": b"started\n" + b"." * 100_000 + b"\nout of memory"})
    with opened(*write_reports([one], tmp_path, ["html"])) as page:
        page.locator("#heat button").click()
        trial = page.get_by_role("dialog")
        trial.get_by_text("The agent's log").click()
        for text in (
            "Mistake: counts-refunds: Refunds are kept. (missing filter)",
            "Warning: differs on the sample",
            "bytes_read 5,000,000",
            "progress 0.642",
            "cache write 2.0k",
            "reasoning 300",
            "import pandas",
            "out of memory",
        ):
            expect(trial.get_by_text(text)).to_be_visible()
        expect(trial).not_to_contain_text("an input")


def test_two_agents_trials_of_a_task_stand_side_by_side_and_can_be_linked_to(tmp_path, opened):
    records = [record(score=0.5), record(model="b"), record("t2", model="c")]
    for one in records:
        write_trial(tmp_path, one, trial_files(solution=f"SELECT '{one.model}'"))
    with opened(*write_reports(records, tmp_path, ["html"])) as page:
        page.locator("#trials button").first.click()
        expect(page.locator("#beside option")).to_have_text(["nothing", "codex/b, repeat 1: solved"])
        page.select_option("#beside", index=1)
        page.reload()
        panes = page.locator("dialog article")
        expect(panes).to_contain_text(["SELECT 'a'", "SELECT 'b'"])
        left, right = (pane.bounding_box() for pane in panes.all())
        assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)


def test_seeds_are_told_apart_and_choosing_a_repeat_keeps_the_focus(tmp_path, opened):
    with opened(*write_reports([record(score=0.2), record(seed=7)], tmp_path, ["html"])) as page:
        page.locator("#heat button").click()
        repeats = page.locator(".repeats button")
        expect(repeats).to_have_text(["Repeat 1, seed 0: failed", "Repeat 1, seed 7: solved"])
        repeats.last.press("Enter")
        expect(repeats.last).to_have_attribute("aria-pressed", "true")
        expect(repeats.last).to_be_focused()
        page.keyboard.press("Escape")
        expect(page.locator("#heat button")).to_be_focused()


def test_only_a_whole_click_on_the_backdrop_closes_the_dialog(tmp_path, opened):
    with opened(*write_reports([record(score=0.2, reason="rows differ")], tmp_path, ["html"])) as page:
        page.locator("#heat button").click()
        box = page.locator("dialog pre").bounding_box()
        inside, outside = (box["x"] + 20, box["y"] + 15), (5, 400)
        for start, end in ((inside, outside), (outside, inside), ((640, 740), (640, 740))):
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(*end)
            page.mouse.up()
            assert page.get_by_role("dialog").is_visible()
        page.mouse.click(*outside)
        expect(page.get_by_role("dialog")).to_be_hidden()


@pytest.fixture(scope="module")
def real_trials(tmp_path_factory):
    """Each real agent program makes one call that fails, and then solves the task. Only the model is scripted."""

    def run(name, folder):
        with ModelServer([Shell("claw sql 'SELECT * FROM nowhere'"), *SOLVE, Say("The totals are built.")]) as model:
            done = run_trials(
                folder, f"--agent={name}", "--model=m", f"--dce-base-url={model.url}", "--dce-report=html"
            )
        assert done.record.solved, done.out
        return next(folder.glob("out/*.html"))

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_a_real_trajectory_is_rendered_with_its_failed_call_marked(name, real_trials, opened):
    with opened(real_trials[name]) as page:
        page.locator("#heat button").click()
        steps = page.locator("details", has_text="Steps (5, 1 failed)").locator("li")
        expect(steps).to_contain_text(["nowhere", "claw describe orders", "claw run", "FROM totals", "are built"])
        expect(steps.first.locator(".failed")).to_contain_text("(failed)")
        expect(steps.nth(1).locator(".output")).to_contain_text("amount")
        expect(page.locator("details", has_text="The agent's log").locator("pre")).to_contain_text("are built")
