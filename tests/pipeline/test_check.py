import re

import pytest

from tests.support import run_pytest
from tests.tiny import FRONT, GENERATOR, SELECT, SOLUTION, write_task


def mutant(find, replace):
    return {"gt/mutants.yaml": f"- name: m\n  why: a mistake\n  find: {find}\n  replace: {replace}\n"}


def everywhere(old, new):
    return {"gt/solution.sql": SOLUTION.replace(old, new), "gt/oracle.sql": SELECT.replace(old, new)}


PROVEN = {"gt/oracle.sql": SELECT, **mutant("NOT void", "true")}
LOCAL_HOUR = "+ __import__('datetime').datetime.fromtimestamp(0).hour, \"void\""
FIXED = {**everywhere("NOT void", "NOT void AND shop >= ${least}"), **mutant("${least}", "1")}

BREAKS = {
    "wrong_oracle": ("oracle-agrees", {"gt/oracle.sql": SELECT.replace("NOT void", "true")}),
    "impossible_rule": ("reference-solved", {"gt/grade.py": "def rule_no(result):\n  assert False"}),
    "already_done": ("nothing-scores-zero", {"init/z.sql": SOLUTION, "init/workspace/solution.sql": SOLUTION}),
    "crashing_starter": ("supplied-pipeline-runs", {"init/workspace/solution.sql": "FROM nowhere"}),
    "stale_mutant": ("mutant-applies", mutant("HAVING", "WHERE")),
    "crashing_mutant": ("mutant-runs", mutant("NOT void", "nope")),
    "empty_mutant": ("mutant-gives-rows", mutant("NOT void", "false")),
    "harmless_mutant": ("mutant-rejected", mutant("NOT void", "void = false")),
    "empty_result": ("expected-not-empty", everywhere("NOT void", "void AND NOT void")),
    "ignores_seed": (
        "seeds-differ",
        {"init/generate.py": GENERATOR.replace("rng.integers(1, 10**6, 60)", "range(60)")},
    ),
    "open_tie": ("order-independent", everywhere("sum(amount)", "first(amount ORDER BY sales.rowid)")),
    "sql_clock": ("clock-independent", everywhere("sum(amount)", "sum(amount) + year(current_date)")),
    "reference_clock": (
        "clock-independent",
        {"gt/oracle.sql": None, "gt/solution.sql": SOLUTION.replace("sum(amount)", "sum(amount) + year(now())")},
    ),
    "local_zone": ("clock-independent", {"init/generate.py": GENERATOR.replace(', "void"', LOCAL_HOUR)}),
    "unreadable": ("task-loads", {"task.md": "no front matter"}),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    for name, (_, files) in BREAKS.items():
        write_task(folder / "suite" / name, files=PROVEN | files)
    write_task(folder / "suite" / "proven", files=PROVEN)
    write_task(folder / "suite" / "bare")
    write_task(folder / "suite" / "fixed", front=FRONT + "params: {least: 1}\nreplay_params: {least: 4}\n", files=FIXED)
    return run_pytest(folder, "--dce-suite=suite", "--dce-check", "-rp")


@pytest.mark.parametrize("name", BREAKS)
def test_each_rule_fails_on_a_task_that_breaks_it(run, name):
    failure = re.search(rf"_ {name}-check _+\n(.*?)\n(___|===)", run.out, re.DOTALL)
    assert failure, run.out
    assert f"[{BREAKS[name][0]}]" in failure[1]


def test_sound_tasks_pass_and_what_one_lacks_is_unproven(run):
    assert sorted(re.findall(r"PASSED .*::(\w+)-check", run.out)) == ["bare", "fixed", "proven"]
    assert re.search(r"unproven \[oracle-agrees\].*: bare", run.out)
    assert re.search(r"unproven \[mutant-rejected\].*: bare", run.out)
    assert not run.records
