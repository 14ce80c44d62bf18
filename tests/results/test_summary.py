import json
import random
import re

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Usage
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
    assert load_prices(tmp_path / name)["4.10"].model_dump() == {"input": 1, "output": 2, "cached": None}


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
    text = markdown(tmp_path, [hostile, record()])
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    ours = {"h1", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "details", "summary", "pre", "code"}
    assert set(re.findall(r"</?(\w+)", page)) == ours
    assert page.count("<h1>") == 1
    assert "**bold** | \\x1b[2J" in re.search(r"<td>1. x/.*?</td>", page)[0]
    assert "\x1b" not in text
