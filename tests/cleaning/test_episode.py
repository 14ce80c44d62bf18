import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Submission
from pytest_dataclaw.kinds.cleaning import Cleaning
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.settings import Settings
from tests.model_server import ModelServer, Say, Use
from tests.support import TASKS, run_dce, run_pytest, write_files

FIVE = {task.id: task for task in select([TASKS / "cleaning"], Settings())}
each_task = pytest.mark.parametrize("task", FIVE.values(), ids=FIVE)


def play(task, actions, seed=0):
    episode = Episode(task, seed)
    for action in actions:
        episode.step(action)
    if not episode.done:
        episode.step({"type": "submit"})
    return episode


def columns(task):
    return Episode(task, 0).observe()["table_preview"]["columns"]


def test_the_reference_solves_all_five_through_claw(tmp_path):
    run = run_pytest(tmp_path, "--dce-suite=builtin", "--agent", "reference", "-m", "cleaning", "--dce-seed=7")
    assert [(record.overall_score, record.solved, record.process_score) for record in run.records] == [
        (1, True, None)
    ] * 5


def test_actions_are_not_graded_on_another_table_than_they_were_taken_on():
    """These are the facts of a record that has no `data_hash`."""
    kind, task = Cleaning(), FIVE["task1_easy"]
    same, other = (SimpleNamespace(settings=Settings(seed=seed)) for seed in (0, 1))
    submission = Submission({}, [], facts={"actions": [], "data": "a95e936a191291ff"})
    assert kind.grade(task, submission, same).overall == 0
    with pytest.raises(TaskError, match="other data"):
        kind.grade(task, submission, other)


def own_task(folder, pairs, files=None):
    """A task with one column, `n`, whose reference removes duplicates."""
    step = ["claw", "step", json.dumps({"type": "remove_duplicates"})]
    own = {
        "task.md": "---\nkind: cleaning\n---\nMend it.\n",
        "init/generate.py": f"def generate(rng):\n    return ['n'], {pairs}\n",
        "gt/solution.py": f"import subprocess\nsubprocess.run({step})\n",
    }
    return write_files(folder / "own", own | (files or {}))


@pytest.mark.parametrize(
    ("expected", "actual", "right"),
    [
        (5_000_000_000, 5_000_000_001, False),
        (5_000_000_000.0, 5_000_000_001, False),
        (5_000_000_000, 5_000_000_000.0, True),
        (123_456_789.12, 123_456_789.13, False),
        (0.1 + 0.2, 0.3, True),
        (12, "12", False),
    ],
)
def test_a_number_may_differ_only_by_noise(tmp_path, expected, actual, right):
    (task,) = select([own_task(tmp_path, [(["?"], [expected])])], Settings())
    episode = play(task, [{"type": "standardize_values", "column": "n", "mapping": {"?": actual}}])
    assert episode.repairs.score == right


def test_converting_to_int_keeps_every_digit_of_a_large_one(tmp_path):
    (task,) = select([own_task(tmp_path, [([2**60 + 1], [2**60 + 1]), (["7"], [7])])], Settings())
    assert play(task, [{"type": "convert_type", "column": "n", "target_type": "int"}]).repairs.score == 1


def test_a_row_may_be_a_dict_of_exactly_the_columns(tmp_path):
    (task,) = select([own_task(tmp_path / "right", [({"n": "7"}, {"n": 7})])], Settings())
    assert play(task, [{"type": "convert_type", "column": "n", "target_type": "int"}]).repairs.score == 1
    with pytest.raises(TaskError, match="exactly the columns n"):
        play(*select([own_task(tmp_path / "wrong", [({"m": "7"}, {"n": 7})])], Settings()), [])


def test_a_trial_is_graded_again_until_its_rows_change_and_unread_files_are_named(tmp_path):
    twice = "[([int(open(__file__.replace('generate.py', 'seed.csv')).read())],) * 2] * 2"
    task = own_task(tmp_path, twice, {"init/seed.csv": "1", "init/unread.csv": "n\n1\n", "README.md": "A note."})
    record = run_pytest(tmp_path, f"--dce-suite={task}", "--agent=reference").record
    assert record.solved
    assert [warning.partition(" ")[0] for warning in record.warnings] == ["init/unread.csv"]
    regrade = ("regrade", tmp_path / "out", f"--suite={task}", "--runtime=local")
    unchanged = run_dce(*regrade, cwd=tmp_path)
    assert unchanged.code == 0, unchanged.out
    write_files(task, {"init/seed.csv": "2"})
    changed = run_dce(*regrade, cwd=tmp_path)
    assert changed.code
    assert "other data" in changed.out, changed.out


def test_the_api_agent_plays_an_episode(tmp_path):
    fill = {"type": "fill_missing", "column": "email", "strategy": "constant", "value": "unknown@example.com"}
    with ModelServer([Use("observe", column="country"), Use("step", action=fill), Say("Done.")]) as model:
        agent = ["--agent=api", "--model=scripted", f"--dce-base-url={model.url}"]
        record = run_pytest(tmp_path, TASKS / "cleaning/task1_easy", *agent).record
    assert (record.details["mended"], record.details["damaged"], record.solved) == (18, 0, False)
    assert record.overall_score == pytest.approx(18 / record.details["faults"], abs=1e-6)
    assert "expected" in record.reason


@each_task
@pytest.mark.parametrize("seed", range(3))
def test_shortcuts_earn_no_more_than_doing_nothing(task, seed):
    nothing = play(task, [], seed).state()
    assert nothing["final_score"] == 0.01
    constants = (0, 1, 2, 3, "unknown@example.com", "Anonymous", "Uncategorised")
    shortcuts = [
        [{"type": "remove_row", "row_id": row_id} for row_id in range(19)],
        *(
            [{"type": "fill_missing", "column": c, "strategy": "constant", "value": v} for c in columns(task)]
            for v in constants
        ),
        [{"type": "convert_type", "column": columns(task)[2], "target_type": "str"}] * 19,
    ]
    for actions in shortcuts:
        state = play(task, actions, seed).state()
        assert state["final_score"] == nothing["final_score"], actions[0]
        assert state["raw_cumulative_reward"] <= nothing["raw_cumulative_reward"]


def test_a_useful_action_earns_once():
    episode = Episode(FIVE["task2_medium"], 0)
    rewards = [
        episode.step({"type": "convert_type", "column": "date", "target_type": "datetime"})["reward"] for _ in "123"
    ]
    assert rewards[0] > 0
    assert rewards[1:] == [-0.05, -0.05]


def test_row_ids_are_stable_and_a_conversion_blanks_nothing():
    episode = Episode(FIVE["task2_medium"], 0)
    before = {row["_row_id"]: row for row in episode.rows()}
    for action in ({"type": "remove_row", "row_id": 0}, {"type": "remove_duplicates"}):
        episode.step(action)
    assert all(row == before[row["_row_id"]] for row in episode.rows())
    episode.step({"type": "convert_type", "column": "price", "target_type": "float"})
    assert all((row["price"] is None) == (before[row["_row_id"]]["price"] is None) for row in episode.rows())
    assert "N/A" in {value["value"] for value in episode.observe("price")["values"]}


VALUES = st.sampled_from([None, 0, 1, -1, 2.5, 500, "x", "1", "N/A", "USA", "United States"])
ACTIONS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(
            [
                "fill_missing",
                "standardize_values",
                "remove_duplicates",
                "remove_row",
                "convert_type",
                "clip_outliers",
                "fly",
            ]
        ),
        "column": st.integers(0, 6),
        "row_id": st.integers(-1, 20),
        "strategy": st.sampled_from(["mean", "median", "mode", "constant"]),
        "value": VALUES,
        "mapping": st.dictionaries(VALUES.map(str), VALUES, max_size=2),
        "target_type": st.sampled_from(["float", "int", "str", "datetime"]),
        "lower": st.sampled_from([None, 0, 9]),
        "upper": st.sampled_from([None, 1, 3600]),
    }
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(task=st.sampled_from(list(FIVE.values())), cycle=st.lists(ACTIONS, min_size=1, max_size=5))
def test_no_cycle_gains_reward_and_an_invalid_action_changes_nothing(task, cycle):
    episode, names = Episode(task, 0), [*columns(task), "nope"]
    earned, last = 0, json.dumps(episode.rows())
    seen = {last: earned}
    for action in cycle * 3:
        result = episode.step({**action, "column": names[action["column"] % len(names)]})
        earned, table = earned + result["reward"], json.dumps(episode.rows())
        if result["info"]["error"]:
            assert (result["reward"], table) == (-0.1, last)
        assert earned <= seen.get(table, earned) + 1e-12
        seen[table], last = earned, table
    assert earned <= episode.repairs.score + 1e-12
