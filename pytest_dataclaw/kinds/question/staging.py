"""Set a question before an agent: the attached databases, the prompt, the tools and the reference's script."""

from typing import NoReturn

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Briefing, Collected, Script, Stage
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.question.databases import attached, require_files
from pytest_dataclaw.kinds.question.dataset import description
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import RESULTS, QuestionTools
from pytest_dataclaw.kinds.question.truth_files import read_truth
from pytest_dataclaw.text import read_text

_CLIENT = '''
import json, subprocess

def _claw(*words, text):
    return subprocess.run(["claw", *words, "-"], input=text.encode(), stdout=subprocess.PIPE, check=True).stdout

def query(db, text):
    """The rows, as dicts."""
    return json.loads(_claw("query-db", "--json", db, text=text if isinstance(text, str) else json.dumps(text)))

def answer(value):
    _claw("answer", text=json.dumps(value))
'''


def briefing(task: QuestionTask) -> Briefing:
    if task.problem:
        raise TaskError(task.problem)
    require_files(task)
    return Briefing(_prompt(task), lambda: reference(task))


def stage(task: QuestionTask, context: TrialContext) -> Stage:
    prompt = briefing(task).prompt
    read_truth(task, context.settings.seed)  # No agent should work on what cannot be graded.
    for name in task.engines:
        attached(task, context, name)

    def direct() -> NoReturn:
        raise TaskError(f"{task.manifest}: a question's databases are reached through its tools: drop --dce-direct")

    return Stage(
        prompt,
        QuestionTools(task, context).all(),
        lambda: reference(task),
        collect=lambda: Collected(facts={"labels_ruled_out": True}),
        direct=direct,
        discarded=(RESULTS,),
    )


def reference(task: QuestionTask, source: str | None = None) -> Script:
    """The script that runs the reference solution, or `source` in its place."""
    if not task.has_reference:
        raise TaskError(f"{task.manifest}: {task.id} has no reference solution: choose another --agent")
    files = {"solution.py": (source or read_text(task.reference)).encode(), "claw.py": _CLIENT.encode()}
    return Script("python solution.py", files, str(task.reference))


def _prompt(task: QuestionTask) -> str:
    databases = ", ".join(f"`{source.name}` ({engine_spec(source.engine).label})" for source in task.databases)
    lines = [
        f"The databases are {databases}. They are read-only, and a query reaches only one of them.",
        "`claw list-db DB` lists the tables or collections, and `claw query-db DB QUERY` reads them. A large result is"
        f" saved under `{RESULTS}/`, and `--json` or `--csv` prints all of it.",
    ]
    lines += filter(None, (engine_spec(name).query_guide for name in task.engines))
    lines += [
        "The workspace has Python with pandas, pyarrow and duckdb, and no network.",
        "Deliver with `claw answer TEXT`; nothing else is graded. Give the bare answer: a value, a list or a table, as"
        " JSON or as plain lines with commas between the columns. Give just what is asked for, in the order asked, with"
        " no header, no explanation and no units. If you use JSON objects, label the values with lower-case keys."
        " Keep at least two decimals of a fraction, and at least two significant digits.",
    ]
    parts = [task.question, "## The databases", description(task.dataset, task.hints), "## How to answer"]
    return "\n\n".join([*parts, "".join(f"- {line}\n" for line in lines)])
