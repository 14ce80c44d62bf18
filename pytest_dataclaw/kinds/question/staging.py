"""Set a question before an agent: the attached databases, the prompt, the tools and the reference's script."""

from typing import NoReturn

from pytest_dataclaw.agents import Script
from pytest_dataclaw.engines import engine_class
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Stage
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.question.databases import attached, require_files
from pytest_dataclaw.kinds.question.dataset import description
from pytest_dataclaw.kinds.question.task import QuestionTask
from pytest_dataclaw.kinds.question.tools import RESULTS, QuestionTools
from pytest_dataclaw.kinds.question.truth import read_truth
from pytest_dataclaw.tables.text import read_text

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


def stage(task: QuestionTask, bench: Bench) -> Stage:
    if task.problem:
        raise TaskError(task.problem)
    require_files(task)
    prompt = _prompt(task)
    read_truth(task, bench.settings.seed)  # No agent should work on what cannot be graded.
    for name in task.engines:
        attached(task, bench, name)

    def direct() -> NoReturn:
        raise TaskError(f"{task.manifest}: a question's databases are reached through its tools: drop --dce-direct")

    return Stage(prompt, QuestionTools(task, bench).all(), lambda: reference(task), direct=direct, discarded=(RESULTS,))


def reference(task: QuestionTask, source: str | None = None) -> Script:
    """`source` stands in for the reference's own."""
    if not task.has_reference:
        raise TaskError(f"{task.manifest}: {task.id} has no reference solution: choose another --agent")
    files = {"solution.py": (source or read_text(task.reference)).encode(), "claw.py": _CLIENT.encode()}
    return Script("python solution.py", files, str(task.reference))


def _prompt(task: QuestionTask) -> str:
    databases = ", ".join(f"`{source.name}` ({engine_class(source.engine).label})" for source in task.databases)
    lines = [
        f"The databases are {databases}. They are read-only, and a query reaches only one of them.",
        "`claw list-db DB` lists the tables or collections, and `claw query-db DB QUERY` reads them. A large result is"
        f" saved under `{RESULTS}/`, and `--json` or `--csv` prints all of it.",
    ]
    if "mongodb" in task.engines:
        lines.append(
            'A MongoDB query is JSON: `{"collection": "c", "filter": {}, "projection": {}, "sort": {}, "limit": 10}`,'
            ' or `{"collection": "c", "pipeline": []}` for an aggregation. Without a limit it gives every document.'
        )
    lines += [
        "The workspace has Python with pandas, pyarrow and duckdb, and no network.",
        "Deliver with `claw answer TEXT`; nothing else is graded. Give the bare answer: a value, a list or a table, as"
        " JSON or as plain lines with commas between the columns. Give just what is asked for, in the order asked, with"
        " no explanation and no units. Keep at least two decimals of a fraction.",
    ]
    parts = [task.question, "## The databases", description(task.dataset, task.hints), "## How to answer"]
    return "\n\n".join([*parts, "".join(f"- {line}\n" for line in lines)])
