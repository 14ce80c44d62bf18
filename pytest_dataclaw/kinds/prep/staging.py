"""Set a prep task before an agent: the workspace, the prompt, the mode's tools and the reference's script."""

import json
import shlex

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Collected, Script, Stage
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.prep.conversation import MAX_PER_ROUND, MAX_ROUNDS, Conversation
from pytest_dataclaw.kinds.prep.simulator import open_conversation
from pytest_dataclaw.kinds.prep.solution import CALL_SOLVE, SOLUTION
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.kinds.prep.workspace import starting_files
from pytest_dataclaw.sandbox import SandboxError
from pytest_dataclaw.suites.prepbench.workflow import SECONDS, WORKFLOW, run_workflow
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool

_HIDDEN = "hidden inputs: files with the same names, layout and kinds of mess, but with other rows and values."


def stage(task: PrepTask, context: TrialContext) -> Stage:
    files = starting_files(task, ["claw", "ask"], ["claw", "workflow"])
    if task.hidden:  # No agent should work on a task whose hidden part is broken.
        task.hidden_inputs()
        task.expected(hidden=True)
    tools = []
    if task.mode != "clarified":
        tools.append(_ask(open_conversation(task, context.settings)))
    if task.mode == "workflow":
        tools.append(_workflow(task, context))
    return Stage(
        prompt=_prompt(task, files["query.md"].decode()),
        tools=tools,
        reference=lambda: _reference(task),
        files={**files, "result/.keep": b""},
        collect=lambda: Collected(facts={"hidden_replay_announced": task.replays_hidden}),
        deliverables=(WORKFLOW, SOLUTION, "result/*.csv"),
    )


def _ask(conversation: Conversation) -> Tool:
    def call(request: Request) -> Reply:
        reply = conversation.ask(request.arguments.get("questions", ()), request.clock)
        return Reply(json.dumps(reply, ensure_ascii=False, indent=1), facts={"answers": reply["answers"]})

    questions = Param("questions", "each about one decision, in quotes; none shows the budget", "strings", False)
    return Tool(
        "ask", f"Ask the user what the request means. A call is one of {MAX_ROUNDS} rounds.", (questions,), call
    )


def _workflow(task: PrepTask, context: TrialContext) -> Tool:
    def call(request: Request) -> Reply:
        name, sandbox = request.arguments.get("file", WORKFLOW), request.sandbox
        source = sandbox.get(sandbox.workspace, first=[name]).get(name)
        if source is None:
            return Reply(f"there is no file {name} in the workspace, {sandbox.workspace}", ok=False)
        done = run_workflow(source, task.inputs(), context.runtime, min(SECONDS, request.seconds_left))
        try:
            sandbox.put(sandbox.workspace, done.files)
        except SandboxError as error:
            if not sandbox.alive:
                raise
            return Reply(f"the workflow ran, but result/ cannot be written: {error}", ok=False)
        return Reply(done.text, ok=done.error is None, facts={"file": name})

    file = Param("file", f"a file in the workspace; {WORKFLOW} if left out", "file", required=False)
    return Tool("workflow", "Run a workflow on the original inputs, and write its outputs to result/.", (file,), call)


def _prompt(task: PrepTask, request: str) -> str:
    lines = [
        "The input files are in `inputs/`. The workspace has Python with pandas, pyarrow and duckdb, and no network."
    ]
    if task.mode != "clarified":
        lines.append(
            'The request leaves decisions open. Put them to the user with `claw ask "QUESTION" "QUESTION"...`,'
            " within the budget that `clarification_guide.md` gives."
        )
    if task.mode == "workflow":
        lines.append(
            f"Write your solution as `{WORKFLOW}`, in the format of `workflow_prompt.md`, and try it with"
            " `claw workflow`. It will be run again on the original inputs, with no other file, and only what it"
            " then writes is graded."
        )
        if task.replays_hidden:
            lines.append(f"The workflow must also give the right outputs for {_HIDDEN}")
    elif task.replays_hidden:
        lines.append(
            f"Besides the outputs, deliver `{SOLUTION}` in the workspace. It defines `solve(inputs)`, which takes the"
            " `pathlib.Path` of a folder of input files and returns a dict from each output's file name to its pandas"
            " DataFrame. It will be imported with no other file of yours, and each DataFrame saved with"
            f" `to_csv(index=False)`, within {SECONDS:.0f} s. It must give the right outputs for {_HIDDEN}"
        )
    lines.append(
        "Each output goes into `result/` under the name that the request gives it, as comma-separated UTF-8 CSV"
        " with the header on its first line and exactly the columns asked for. Put no other CSV file there."
        " The order of rows and columns is free."
    )
    return "\n".join([request, "## How to deliver", "", *(f"- {line}" for line in lines), ""])


def _reference(task: PrepTask) -> Script:
    """The script asks each written question, then runs the case's own solution."""
    source = task.workflow if task.mode == "workflow" else task.solution
    if not source.is_file():
        raise TaskError(f"{source}: missing, so the case has no reference solution in {task.mode} mode")
    questions = [each.question for each in task.ambiguities() if each.question and task.mode != "clarified"]
    commands = [["claw", "ask", *questions[at : at + MAX_PER_ROUND]] for at in range(0, len(questions), MAX_PER_ROUND)]
    name, run = (
        (WORKFLOW, ["claw", "workflow"]) if source == task.workflow else (SOLUTION, ["python", "-Bc", CALL_SOLVE])
    )
    return Script("\n".join(map(shlex.join, [*commands, run])), {name: source.read_bytes()}, str(source))
