"""The prep kind's rules for `--dce-check`."""

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.prep.grading import judge_execution, judge_files
from pytest_dataclaw.kinds.prep.judging import as_csv_files, compare_strictly, judge
from pytest_dataclaw.kinds.prep.offline_user import OfflineUser
from pytest_dataclaw.kinds.prep.solution import run_solution
from pytest_dataclaw.kinds.prep.task import Ambiguity, PrepTask
from pytest_dataclaw.suites.prepbench.workflow import run_workflow
from pytest_dataclaw.text import read_text


def check(task: PrepTask, context: TrialContext) -> list[Finding]:
    findings = [_expected_accepted(task)]
    if task.hidden:
        findings += [_hidden_differs(task), _hidden_reproduced(task, context)]
    if written := [each for each in task.ambiguities() if each.question]:
        findings += [_answers_reachable(task, written), _ambiguities_matter(task, written, context)]
    return findings


def _expected_accepted(task: PrepTask) -> Finding:
    problems = []
    for folder in filter(None, (task.gt, task.hidden)):
        with as_csv_files(task.expected(hidden=folder == task.hidden), task.encoding) as outputs:
            itself = judge(outputs, outputs[0].path.parent, by_agent=False)
        problems += [f"{folder}: {each.message}" for each in (itself.strict, itself.prepbench) if not each.passed]
    return Finding.of("expected-accepted", problems[0] if problems else None)


def _hidden_differs(task: PrepTask) -> Finding:
    """A program that holds any one visible output as literal rows must fail on the hidden inputs."""
    with (
        as_csv_files(task.expected(hidden=True), task.encoding) as hidden,
        as_csv_files(task.expected(), task.encoding) as visible,
    ):
        pairs = zip(hidden, visible, strict=True)
        same = [one.name for one, other in pairs if compare_strictly(one, other.path, by_agent=False).equal]
    problem = f"{task.hidden}/{same[0]} equals the visible output, so literal rows would pass" if same else None
    return Finding.of("hidden-differs", problem)


def _hidden_reproduced(task: PrepTask, context: TrialContext) -> Finding:
    """Both references are run in every mode, since their agreement is what proves the hidden outputs."""
    rule, runners = "hidden-reproduced", {task.solution: run_solution, task.workflow: run_workflow}
    if not (references := [file for file in runners if file.is_file()]):
        return Finding(rule, "unproven", "the task has no reference solution")
    problems = []
    for file in references:
        done = runners[file](file.read_bytes(), task.hidden_inputs(), context.runtime)
        if not (verdict := judge_execution(task, file.name, done, hidden=True).strict).passed:
            problems.append(f"{file} on the hidden inputs: {verdict.message}")
    return Finding.of(rule, "; ".join(problems))


def _answers_reachable(task: PrepTask, written: list[Ambiguity]) -> Finding:
    user = OfflineUser(task.request(), written)
    problems = []
    for each in written:
        (answer,) = user.answer([each.question], (), None)
        if answer.ref != each.id:
            problems.append(f"the question of {each.id} gets {answer.ref or answer.classification}: mend the keywords")
    return Finding.of("answers-reachable", "; ".join(problems))


def _ambiguities_matter(task: PrepTask, written: list[Ambiguity], context: TrialContext) -> Finding:
    """The other reading of each must run, and give another result."""
    rule = "ambiguities-matter"
    if not task.solution.is_file():
        return Finding(rule, "unproven", f"there is no {task.solution}")
    source = read_text(task.solution)
    readings = {each.id: each.otherwise for each in written if each.otherwise}
    if lost := [name for name, reading in readings.items() if source.count(reading.find) != 1]:
        return Finding.of(rule, f"{task.solution} must hold the `find` of {lost[0]} exactly once")
    # The unedited solution goes first: in workflow mode nothing else shows that the edits are what fails.
    programs = {None: source} | {name: source.replace(each.find, each.replace) for name, each in readings.items()}
    problems = []
    for name, program in programs.items():
        done = run_solution(program.encode(), task.inputs(), context.runtime, task.timeout)
        label = f"the other reading of {name}" if name else str(task.solution)
        if done.error:
            problems.append(f"{label} fails: {done.text}")
        elif judge_files(task, done.files).strict.passed != (name is None):
            problems.append(f"{label} {'gives' if name else 'does not give'} the expected result")
    if not problems and (untested := [each.id for each in written if not each.otherwise]):
        return Finding(rule, "unproven", f"no `otherwise` for {', '.join(untested)}")
    return Finding.of(rule, "; ".join(problems))
