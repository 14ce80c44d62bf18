"""The HTML report's tables, charts, filters and address, by mouse and keyboard, on a wide and a narrow screen."""

import re

import pytest
from playwright.sync_api import expect

from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.results.report import write_reports
from tests.results.records import experiment, record, varied

RECORDS, PLAN, PRICES = varied()
LONG = "openrouter/some-vendor/a-very-long-model-name-that-goes-on-and-on-preview-2026-0"

READ_TABLE = """table => [...table.tBodies[0].rows].map(row => Object.fromEntries(
    [row.querySelector(".ranked").lastChild, ...row.querySelectorAll("td")]
        .map((cell, i) => [table.rows[0].cells[i].textContent, cell.textContent])
))"""
IS_UNCOVERED = """node => {
    const box = node.getBoundingClientRect();
    const corners = [[box.left + 3, box.top + 3], [box.right - 3, box.bottom - 3]];
    return corners.every(corner => node.contains(document.elementFromPoint(...corner)));
}"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write_reports(RECORDS, tmp_path_factory.mktemp("report"), ["html"], PLAN, PRICES)[0]


def markdown_summary(path):
    """The rows of the report's first two tables, merged by name, and its notes."""
    blocks = re.sub(r"\\(.)", r"\1", path.read_text(encoding="utf-8")).split("\n\n")
    rows = {}
    for block in blocks[1:3]:
        titles, _, *lines = (line.strip("| ").split(" | ") for line in block.splitlines())
        for line in lines:
            rows.setdefault(line[0], {}).update(zip(titles, line, strict=True))
    return list(rows.values()), [line.removeprefix("- ") for line in blocks[3].splitlines()]


@pytest.mark.parametrize(
    ("title", "value"), [("Engine", ""), ("Engine", "mysql"), ("Kind", "prep"), ("Family", "tune"), ("Language", "zh")]
)
def test_the_filtered_page_says_what_a_report_of_those_tasks_alone_says(tmp_path, report, opened, title, value):
    kept = [one for one in RECORDS if value in ("", getattr(one, title.lower()))]
    plan = [trial for trial in PLAN if trial["task_id"] in {one.task_id for one in kept}]
    rows, notes = markdown_summary(*write_reports(kept, tmp_path, ["md"], plan, PRICES))
    with opened(report) as page:
        page.select_option(f"[name={title}]", value)
        for table in ("#ranking", "#repeats table", "#effort table"):
            for shown, expected in zip(page.locator(table).evaluate(READ_TABLE), rows, strict=True):
                assert shown == {name: expected[name] for name in shown}
        expect(page.locator("#notes li")).to_have_text(notes)
        points = [f"{row['Agent/Model']}: {row['Score']} with {row['Tokens']} tokens" for row in reversed(rows)]
        expect(page.locator("#chart .point title")).to_have_text(points)
        curves = [f"{row['Agent/Model']}: {row['Solved'].split('/')[0]} of {row['Planned']} solved" for row in rows]
        for measure in ("tokens", "seconds"):
            expect(page.locator(f"#curve-{measure} .curve title")).to_contain_text(curves[::-1])
        expect(page.locator("#curve-cost .curve")).to_have_count(len(PRICES))


def test_a_curve_rises_by_one_planned_trial_at_each_solved_trials_effort(tmp_path, opened):
    spent = [(1.0, 1000), (1.0, 10_000), (0.0, 3000), (None, 3000)]
    records = [record(f"t{n}", score, usage=Usage(input_tokens=tokens)) for n, (score, tokens) in enumerate(spent)]
    with opened(*write_reports(records, tmp_path, ["html"])) as page:
        labels = page.locator("#curve-tokens svg > text").all()
        at = {
            label.text_content(): (float(label.get_attribute("x")), float(label.get_attribute("y"))) for label in labels
        }
        steps = re.findall(r"H(\S+) V(\S+)", page.locator("#curve-tokens path").get_attribute("d"))
        expected = [at["1k"][0], at["25%"][1] - 4, at["10k"][0], at["50%"][1] - 4]
        assert [float(place) for step in steps for place in step] == pytest.approx(expected)


def test_cells_follow_the_filters_and_search_reads_the_whole_reason(tmp_path, opened):
    records = [
        record(score=0.2, reason="rows differ\nshop: 华东"),
        record(repeat=2),
        record("t2", 0.6),
        record("t3", None),
    ]
    with opened(*write_reports(records, tmp_path, ["html"])) as page:
        cells = page.locator("#heat button")
        expect(page.locator("#filters label:visible")).to_contain_text(["Search", "Result"])
        expect(page.locator("[name=Family]")).to_be_hidden()
        page.select_option("[name=Result]", "unsolved")
        expect(cells).to_have_text(["0.20", "0.60"])
        expect(page.locator("#notes")).to_contain_text("not a fair ranking")
        page.fill("#search", "华东")
        expect(cells).to_have_text(["0.20"])
        page.fill("#search", "nothing like this")
        expect(page.get_by_text("No trial matches")).to_be_visible()
        page.get_by_role("button", name="Clear filters").click()
        expect(cells).to_have_text(["0.60", "0.60", "?"])
        expect(page.locator("#search")).to_have_value("")


def test_typical_mistakes_and_breakdowns_follow_the_filters(report, opened):
    mine = [one for one in RECORDS if one.model == "made-up-3" and one.language == "zh" and one.mistake]
    late = sum(one.mistake.category == "late correction" for one in mine)
    with opened(report) as page:
        page.get_by_text("By engine").click()
        page.select_option("[name=Language]", "zh")
        page.select_option("[name='Agent/Model']", "codex/made-up-3")
        expect(page.locator("#by-engine table").first.locator(".ranked")).to_have_text(["1codex/made-up-3"] * 5)
        expect(page.locator("#mistakes")).to_contain_text("model-labelled")
        page.get_by_role("button", name=f"late correction {late}").click()
        expect(page.locator("#trials .why")).to_have_text(["counts-refunds: Keeps refunds. (late correction)"] * late)


def test_back_forward_and_a_link_restore_the_filters_and_the_trial(report, opened):
    with opened(report) as page:
        count, dialog = page.locator("#count"), page.get_by_role("dialog")
        page.select_option("[name=Engine]", "mysql")
        page.locator("#search").press_sequentially("_006")
        page.locator("#heat button").first.click()
        expect(dialog).to_contain_text("mysql_006")
        link = page.url
        page.go_back()
        expect(dialog).to_be_hidden()
        for move, shown, engine in (
            (page.go_back, 24, "mysql"),
            (page.go_back, 128, ""),
            (page.go_forward, 24, "mysql"),
        ):
            move()
            expect(count).to_have_text(f"{shown} of 128 trials")
            expect(page.locator("[name=Engine]")).to_have_value(engine)
        page.goto("about:blank")
        page.go_back()
        expect(count).to_have_text("24 of 128 trials")
        page.goto("about:blank")
        page.goto(link)
        expect(dialog).to_contain_text("mysql_006")
        expect(count).to_have_text("8 of 128 trials")
        page.goto(f"{report.as_uri()}#engine=gone&trial=gone")
        expect(page.locator("[name=Engine]")).to_have_value("gone")
        expect(dialog).to_be_hidden()


def test_names_tasks_and_scores_that_differ_look_different(tmp_path, opened):
    records = [record(score=0.997, category="x", model=f"{LONG}1"), record(category="y", model=f"{LONG}1")]
    records.append(record(category="x", model=f"{LONG}2", solved=False))
    with opened(*write_reports(records, tmp_path, ["html"])) as page:
        expect(page.locator("#heat tbody th")).to_have_text(["x/t1", "y/t1"])
        expect(page.locator("#heat button")).to_have_text(["1.00 ✗", "0.99", "1.00 ✓"])
        names = page.locator("th, td", has_text=LONG)
        assert set(names.evaluate_all("cells => cells.map(cell => cell.scrollWidth <= cell.clientWidth)")) == {True}


def test_at_1280_pixels_every_cost_and_the_total_are_on_screen(report, opened):
    total = sum(
        (one.usage.input_tokens * PRICES[one.model].input + one.usage.output_tokens * 15) / 1e6
        for one in RECORDS
        if one.model in PRICES
    )
    with opened(report) as page:
        expect(page.locator("#ranking").get_by_text("Cost per solved task")).to_be_in_viewport(ratio=1)
        expect(page.locator("#spent")).to_contain_text(f"total cost ${total:.2f} (96 known)")
        expect(page.locator("#effort tr", has_text="All agents")).to_contain_text(f"${total:.2f}")
        assert not any(page.locator(".scroll").evaluate_all("all => all.map(one => one.scrollWidth > one.clientWidth)"))


def test_at_390_pixels_names_stay_beside_the_figures_and_labels_are_legible(report, opened):
    with opened(report, width=390) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        for table in ("#ranking", "#effort table", "#heat", "#trials"):
            cells = page.locator(f"{table} tbody tr").first.locator("th, td:not(.why)")
            cells.last.evaluate("cell => cell.scrollIntoView({ block: 'center', inline: 'end' })")
            assert [cell.evaluate(IS_UNCOVERED) for cell in (cells.first, cells.last)] == [True, True], table
        assert (
            min(page.locator("figure text").evaluate_all("all => all.map(t => t.getBoundingClientRect().height)")) >= 11
        )


@pytest.mark.parametrize("width", [1280, 390])
def test_the_heat_map_is_one_tab_stop_and_the_focus_is_never_covered(tmp_path, opened, width):
    with opened(*write_reports(experiment(models=16, tasks=40, repeats=1), tmp_path, ["html"]), width) as page:
        cells, focus = page.locator("#heat button"), page.locator(":focus")
        cells.first.focus()
        for key in ("End", "Control+End", *["ArrowUp"] * 30, *["ArrowLeft"] * 14):
            page.keyboard.press(key)
            assert page.evaluate(f"({IS_UNCOVERED})(document.activeElement)"), key
        expect(cells.nth(9 * 16 + 1)).to_be_focused()
        page.keyboard.press("Tab")
        expect(page.locator("#trials button").first).to_be_focused()
        page.keyboard.press("Tab")
        expect(page.locator("#more")).to_be_focused()
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Shift+Tab")
        expect(cells.nth(9 * 16 + 1)).to_be_focused()
        assert focus.evaluate(IS_UNCOVERED)
