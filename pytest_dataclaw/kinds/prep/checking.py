"""The prep kind's rules for `--dce-check`."""

import json

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.prep.grading import judge_files
from pytest_dataclaw.kinds.prep.offline_user import OfflineUser
from pytest_dataclaw.kinds.prep.task import Ambiguity, PrepTask
from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.tables.prepbench import judge
from pytest_dataclaw.tables.text import read_text

_SOLVE_EACH = """\
import json, pathlib, sys
for number, source in enumerate(json.load(sys.stdin)):
    folder = pathlib.Path(str(number))
    (folder / "result").mkdir(parents=True)
    try:
        exec(source, names := {"__name__": "solution", "__file__": "solution.py"})
        for name, table in names["solve"](pathlib.Path("inputs")).items():
            table.to_csv(folder / "result" / name, index=False, encoding="utf-8")
    except Exception as error:
        (folder / "error").write_text(repr(error), encoding="utf-8")
"""


def check(task: PrepTask, bench: Bench) -> list[Finding]:
    itself = judge(task.gt, task.gt)
    rejected = [verdict.message for verdict in (itself.strict, itself.prepbench) if not verdict.passed]
    findings = [Finding.of("expected-accepted", f"{task.gt}: {rejected[0]}" if rejected else None)]
    if written := [each for each in task.ambiguities() if each.question]:
        findings += [_answers_reachable(task, written), _ambiguities_matter(task, written, bench)]
    return findings


def _answers_reachable(task: PrepTask, written: list[Ambiguity]) -> Finding:
    user = OfflineUser(task.request(), written)
    problems = []
    for each in written:
        (answer,) = user.answer([each.question], ())
        if answer.ref != each.id:
            problems.append(f"the question of {each.id} gets {answer.ref or answer.classification}: mend the keywords")
    return Finding.of("answers-reachable", "; ".join(problems))


def _ambiguities_matter(task: PrepTask, written: list[Ambiguity], bench: Bench) -> Finding:
    """The other reading of each must run, and give another result."""
    rule = "ambiguities-matter"
    if not task.solution.is_file():
        return Finding(rule, "unproven", f"there is no {task.solution}")
    source = read_text(task.solution)
    readings = {each.id: each.otherwise for each in written if each.otherwise}
    if lost := [name for name, reading in readings.items() if source.count(reading.find) != 1]:
        return Finding.of(rule, f"{task.solution} must hold the `find` of {lost[0]} exactly once")
    # The unedited solution goes first: in workflow mode nothing else shows that the edits are what fails.
    programs = [source, *(source.replace(reading.find, reading.replace) for reading in readings.values())]
    with bench.runtime.start(Spec("solution")) as sandbox:
        sandbox.put(sandbox.workspace, task.inputs())
        done = sandbox.run([sandbox.python, "-c", _SOLVE_EACH], json.dumps(programs).encode(), timeout=task.timeout)
        files = sandbox.get(sandbox.workspace)
    if done.code:
        return Finding.of(rule, f"{task.solution} did not finish: {done.stderr.decode(errors='replace')[-500:]}")
    problems = []
    for number, name in enumerate([None, *readings]):
        left = {path.partition("/")[2]: data for path, data in files.items() if path.startswith(f"{number}/")}
        label = f"the other reading of {name}" if name else str(task.solution)
        if "error" in left:
            problems.append(f"{label} fails: {left['error'].decode()}")
        elif judge_files(task, left).strict.passed != (name is None):
            problems.append(f"{label} {'gives' if name else 'does not give'} the expected result")
    if not problems and (untested := [each.id for each in written if not each.otherwise]):
        return Finding(rule, "unproven", f"no `otherwise` for {', '.join(untested)}")
    return Finding.of(rule, "; ".join(problems))
