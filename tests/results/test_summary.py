import json
import random
import re

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.prices import Price
from pytest_dataclaw.results.record import Mistake, Objective, Usage
from pytest_dataclaw.results.report import load_prices, write_reports
from pytest_dataclaw.results.table import printable, score_table
from tests.results.records import HOSTILE, experiment, planned, record


def summary(tmp_path, records, plan=None, prices=None):
    [path] = write_reports(records, tmp_path, ["json"], plan, prices)
    return json.loads(path.read_bytes())["summary"]


def markdown(tmp_path, records, prices=None):
    return write_reports(records, tmp_path, ["md"], prices=prices)[0].read_text(encoding="utf-8")


def test_the_score_table_keeps_faults_out_of_the_score_and_shows_near_misses():
    records = [record("t1", 1.0), record("t2", 0.6), record("t3", None), record("t4", 0.2, category="云", passed=True)]
    header, mysql, cloud, _, total, remark = score_table(records)
    assert re.split(r"  +", header)[2:7] == ["Tasks", "Avg Score", "Pass(>=0.5)", "Solved", "Not judged"]
    assert mysql.split() == ["offline-compute/MySQL", "codex/a", "3", "0.8000", "2/2", "1/2", "1"]
    assert cloud.split() == ["云", "codex/a", "1", "0.2000", "0/1", "0/1", "0"]
    assert re.fullmatch(r"Total +codex/a +4 +0.6000 +2/3 +1/3 +1 +\[0\.\d+, 0\.\d+\]", total)
    assert cell_len(cloud) == cell_len(mysql)
    assert "1 trial passed unsolved" in remark
    assert "4 planned, 3 judged, 1 not judged" in remark


def test_a_run_with_nothing_judged_has_no_score():
    assert score_table([record(score=None)])[1].split()[3] == "-"
    assert score_table([]) == []


def test_the_order_of_records_changes_nothing(tmp_path):
    records = list(experiment(models=3, tasks=10, repeats=2))
    shuffled = random.Random(1).sample(records, len(records))
    assert score_table(shuffled) == score_table(records)
    for one, other in zip(*(write_reports(r, tmp_path, ["json,md,html"]) for r in (records, shuffled)), strict=True):
        assert one.read_bytes() == other.read_bytes()


def test_every_task_weighs_the_same_and_repeats_do_not_count_as_tasks(tmp_path):
    once = [record("t1", 1.0), record("t2", 0.0), record("t3", 0.5)]
    [plain] = summary(tmp_path, once)
    [repeated] = summary(tmp_path, once + [record("t1", 1.0, repeat=n) for n in range(2, 20)])
    assert repeated["total"]["overall"] == plain["total"]["overall"]
    assert plain["total"]["overall"]["mean"] == 0.5


def test_repeats_give_pass_at_k_and_best_and_worst(tmp_path):
    scores = {"t1": [1.0, 0.6], "t2": [0.8, 0.2], "t3": [1.0, None]}
    records = [record(task, score, repeat=n) for task in scores for n, score in enumerate(scores[task])]
    assert summary(tmp_path, records)[0]["total"]["of_k"][1] == pytest.approx(
        {"k": 2, "tasks": 2, "pass_at_k": 1, "pass_hat_k": 0.5, "solved_at_k": 0.5, "solved_hat_k": 0}
        | {"best": 0.9, "worst": 0.4}
    )
    assert "| codex/a | 2 | 1.000 | 0.500 | 0.500 | 0.000 | 0.900 | 0.400 |" in markdown(tmp_path, records)


def test_every_breakdown_counts_planned_judged_and_not_judged(tmp_path):
    ran = [record("t1", language="en"), record("t2", None, language="zh")]
    lost = [record("t2", repeat=2), record("t1", model="b")]
    a, b = summary(tmp_path, ran, planned(*ran, *lost))

    def counts(figures):
        return [figures[name] for name in ("planned", "judged", "not_judged", "missing")]

    assert counts(a["total"]) == [3, 1, 1, 1]
    assert {key: counts(row) for key, row in a["by"]["language"].items()} == {"en": [1, 1, 0, 0], "zh": [2, 0, 1, 1]}
    assert (b["name"], counts(b["total"]), b["total"]["overall"]) == ("codex/b", [1, 0, 0, 1], None)


def test_trials_that_were_not_judged_lift_nobody(tmp_path):
    lucky = [record("t1", model="lucky"), record("t2", None, model="lucky"), record("t3", None, model="lucky")]
    steady = [record(task, 0.6, model="steady") for task in ("t1", "t2", "t3")]
    plan = planned(*lucky, *steady, record("t1", model="lucky", repeat=2))
    first, second = summary(tmp_path, lucky + steady, plan)
    assert (first["name"], second["total"]["overall"]["mean"]) == ("codex/steady", 1)
    assert first["total"]["bounds"] == pytest.approx({"lowest": 0.6, "highest": 0.6})
    assert second["total"]["bounds"] == pytest.approx({"lowest": 1 / 6, "highest": 1})
    assert "the score lies between 0.1667 and 1.0000" in score_table(lucky + steady, plan)[-1]
    assert "| codex/lucky | 1.000 | 0.333 | 1.000 |" in markdown(tmp_path, lucky + steady)


def test_one_id_in_two_categories_is_two_tasks_in_the_plan_too(tmp_path):
    plan = [{**planned(record())[0], "category": category} for category in ("x", "y", "z")]
    total = summary(tmp_path, [record(category="x"), record(score=0.0, category="y")], plan)[0]["total"]
    assert (total["tasks"], total["missing"], len(total["of_k"])) == (3, 1, 1)


def test_a_task_that_could_not_be_loaded_counts_once_after_it_is_mended(tmp_path):
    broken, mended = record(score=None, category="broken", kind="unknown"), record()
    plan = [{**planned(one)[0], "category": one.category} for one in (broken, mended)]
    assert summary(tmp_path, [broken], plan[:1])[0]["total"]["not_judged"] == 1
    total = summary(tmp_path, [broken, mended], plan)[0]["total"]
    assert (total["planned"], total["bounds"]["lowest"]) == (1, 1)


def test_solved_programs_without_hidden_data_are_counted(tmp_path):
    records = [record("t1"), record("t2", replay="sampled"), record("t3", kind="prep", replay="none")]
    records += [record(kind, kind=kind, replay="none") for kind in ("question", "cleaning")]
    records.append(record("unsolved", 0.0, replay="none"))
    assert summary(tmp_path, records)[0]["total"]["solved_without_hidden_data"] == 2
    assert "codex/a: 2 solved trials had no hidden data" in score_table(records)
    assert "Solved trials that had no hidden data: codex/a 2 of 5." in markdown(tmp_path, records)


def test_cost_per_solved_task_pays_for_failures_and_the_total_for_outages_too(tmp_path):
    usage, prices = Usage(input_tokens=1_000_000, output_tokens=0), {"a": Price(input=1, output=1)}
    records = [record(f"t{n}", score, usage=usage) for n, score in enumerate([1, 1, 0, None])]
    total = summary(tmp_path, records, prices=prices)[0]["total"]
    assert (total["cost_per_solved"], total["total_cost"]["total"]) == (1.5, 4)
    assert "codex/a: cost $4.00, $1.50 per solved task" in score_table(records, prices=prices)
    assert summary(tmp_path, records[2:], prices=prices)[0]["total"]["cost_per_solved"] is None


def test_a_list_price_is_said_to_be_one(tmp_path):
    records = [record(model="gpt-4o", usage=Usage(input_tokens=1000, output_tokens=1000))]
    assert score_table(records)[-1].endswith("per solved task (at list prices)")
    assert "Cost is at list prices" in markdown(tmp_path, records)
    assert "list prices" not in markdown(tmp_path, records, {"gpt-4o": Price(input=1, output=1)})


def test_mistakes_objectives_and_warnings_reach_the_terminal_and_markdown(tmp_path):
    late = Mistake(name="first-wins", why="Keeps the first version.", category="late correction")
    goal = Objective(name="bytes_read", value=5e6, baseline=9e7, best_known=1e6, progress=0.642)
    records = [record(f"t{n}", 0.5, mistake=one) for n, one in enumerate([Mistake(why="Doubled."), late, late])]
    records += [record("tuned", 0.642, objective=goal), record("sampled", warnings=["differs on the sample"])]
    for text in ("\n".join(score_table(records)), MarkdownIt().render(markdown(tmp_path, records))):
        assert re.search(r"(?s)model-labelled.*late correction \(2\), no class \(1\)", text)
        assert re.search(r"tuned, codex/a, repeat 1\W+bytes_read\W+5,000,000\W+90,000,000\W+1,000,000\W+0.642", text)
        assert "differs on the sample" in text
    assert "Mistake: first-wins: Keeps the first version. (late correction)" in markdown(tmp_path, records)


def test_a_warning_on_every_trial_of_a_task_is_printed_once():
    lines = score_table([record(repeat=n, warnings=["init/notes.xml is not read"]) for n in (1, 2, 3)])
    assert [line for line in lines if "notes.xml" in line] == [
        "warning: t1, codex/a, repeat 1 and 2 more trials: init/notes.xml is not read"
    ]


def test_a_score_below_1_is_never_rounded_up_to_1(tmp_path):
    assert score_table([record(score=0.99997)])[1].split()[3] == "0.9999"
    assert "| codex/a | 0.999 |" in markdown(tmp_path, [record(score=0.99997)])


def test_two_levels_of_a_task_are_two_rows_although_its_hash_differs(tmp_path):
    levels = [record(task_hash=f"h{level}", setup={"level": level}) for level in (1, 2)]
    assert [row["name"] for row in summary(tmp_path, levels)] == ["codex/a [level=1]", "codex/a [level=2]"]


def test_a_control_is_known_from_its_record_or_else_by_its_name(tmp_path):
    records = [record(agent="oracle", control=True), record(agent="reference", control=False), record(agent="noop")]
    controls = {row["agent"]: row["control"] for row in summary(tmp_path, records)}
    assert controls == {"oracle": True, "reference": False, "noop": True}


def test_only_the_latest_version_of_a_task_is_scored(tmp_path):
    mended = record(score=1.0, task_hash="h0", started_at="2026-02-01T00:00:00Z")
    [row] = summary(tmp_path, [record(score=0.0), mended])
    assert (row["total"]["overall"]["mean"], row["outdated"]) == (1, 1)


def test_one_task_under_two_settings_is_never_averaged(tmp_path):
    modes = [record(score=score, setup={"mode": mode}) for mode, score in [("clarified", 1.0), ("interactive", 0.0)]]
    assert [row["name"] for row in summary(tmp_path, modes)] == [
        "codex/a [mode=clarified]",
        "codex/a [mode=interactive]",
    ]
    assert [row["name"] for row in summary(tmp_path, [modes[0], record("t2", setup={"hints": True})])] == ["codex/a"]


def test_cost_follows_the_prices_and_unknown_is_never_zero(tmp_path):
    (tmp_path / "prices.yaml").write_text("a: {input: 2, cached: 0.5, output: 10}\nc: {input: 1, output: 1}", "utf-8")
    prices = load_prices(tmp_path / "prices.yaml")
    usage = Usage(input_tokens=1_000_000, cached_tokens=2_000_000, output_tokens=100_000)
    records = [record(usage=usage), record("t2"), record(model="b", usage=usage), record(model="c")]
    a, b, c = (row["total"] for row in summary(tmp_path, records, prices=prices))
    assert a["cost"] == {"mean": 4.0, "total": 4.0, "known": 1}
    assert (b["cost"], b["tokens"]["mean"], c["cost"], c["tokens"]) == (None, 3_100_000, None, None)
    shown = MarkdownIt("commonmark").render(markdown(tmp_path, records, prices))
    assert all(text in shown for text in ["| $4.00 (1 known) |", "| 3.10M | unknown |", "| unknown | unknown |"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.yml", "# 价格\r\n4.10:\r\n  input: 1e0\r\n  output: 2\r\n"),
        ("p.json", '{\n\t"4.10": {"input": 1, "output": 2}}'),
    ],
)
def test_prices_are_read_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert load_prices(tmp_path / name)["4.10"].model_dump(exclude_none=True) == {"input": 1, "output": 2}


@pytest.mark.parametrize(
    "text", ["", "a: 3", "a: {input: 1}", "a: {input: -1, output: 1}", "a: {input: 1,5, output: 1}", "a: ["]
)
def test_bad_prices_name_the_file_and_show_a_good_line(tmp_path, text):
    (tmp_path / "p.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(SetupError, match=r"p\.yaml: .*my-model: \{input"):
        load_prices(tmp_path / "p.yaml")


def test_terminal_escapes_are_spelled_out():
    assert printable("a\x1b[2J\x9b\r\u202e\udcff\t中\r\n") == "a\\x1b[2J\\x9b\\r\\u202e\\udcff\t中\n"
    assert all(line.isprintable() for line in score_table([record(score=0.6, model=HOSTILE, category=HOSTILE)]))


def test_markup_stays_text_in_markdown(tmp_path):
    hostile = record(HOSTILE, 0.6, agent="1. x", model=HOSTILE, category=HOSTILE, reason=HOSTILE, flags=[HOSTILE])
    mistake = Mistake(name=HOSTILE, why=HOSTILE, category=HOSTILE)
    goal = Objective(name=HOSTILE, baseline=0, best_known=1, progress=0)
    hostile = hostile.model_copy(update={"mistake": mistake, "objective": goal, "warnings": [HOSTILE]})
    assert all(line.isprintable() for line in score_table([hostile]))
    text = markdown(tmp_path, [hostile, record()])
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    ours = {"h1", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "details", "summary", "pre", "code"}
    assert set(re.findall(r"</?(\w+)", page)) == ours
    assert page.count("<h1>") == 1
    assert "**bold** | \\x1b[2J" in re.search(r"<td>1. x/.*?</td>", page)[0]
    assert "\x1b" not in text
