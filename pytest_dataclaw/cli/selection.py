"""Choose tasks as pytest's `-m` and `-k` do, for the commands that run without pytest."""

import ast
import re
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from pytest_dataclaw.cli.suites import manifests
from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.results.wording import printable
from pytest_dataclaw.settings import Settings


def select(suites: Sequence[Path], settings: Settings, markers: str = "", keywords: str = "") -> list[Task]:
    """A broken task is named on standard error, and left out."""
    chosen: dict[str, Task] = {}
    for manifest in manifests(suites):
        try:
            task = load_task(manifest, settings)
        except TaskError as error:
            print(printable(f"Left out: {error}"), file=sys.stderr)
            continue
        wanted = matches(markers, task.all_markers) and _has_keywords(keywords, task, suites)
        if wanted and (first := chosen.setdefault(task.id, task)) is not task:
            raise SetupError(f"{manifest}: {first.manifest} has the same id, {task.id}: rename one of the folders")
    if not chosen:
        given = " ".join(f"{flag} {text!r}" for flag, text in (("-m", markers), ("-k", keywords)) if text)
        which = f" that matches {given}" if given else ""
        raise SetupError(f"there is no task{which} in {', '.join(map(str, suites))}")
    return list(chosen.values())


def matches(expression: str, markers: Collection[str]) -> bool:
    return _holds("-m", expression, markers.__contains__, "markers")


def _has_keywords(expression: str, task: Task, suites: Sequence[Path]) -> bool:
    """A keyword is any part of the task's id, of a marker, or of a folder's name within its suite, in any case."""
    folder = task.manifest.parent
    folders = [part for suite in suites if folder.is_relative_to(suite) for part in folder.relative_to(suite).parts]
    names = [name.lower() for name in (task.id, *task.all_markers, *folders)]
    return _holds("-k", expression, lambda word: any(word.lower() in name for name in names), "words")


def _holds(flag: str, expression: str, is_true: Callable[[str], bool], noun: str) -> bool:
    def evaluated(word: re.Match[str]) -> str:
        if flag == "-m" and not word[0].isidentifier():
            raise SyntaxError
        return word[0] if word[0] in ("and", "or", "not") else str(is_true(word[0]))

    def value(node: ast.expr) -> bool:
        match node:
            case ast.Constant(bool(truth)):
                return truth
            case ast.UnaryOp(ast.Not(), operand):
                return not value(operand)
            case ast.BoolOp(operator, operands):
                values = list(map(value, operands))
                return all(values) if isinstance(operator, ast.And) else any(values)
        raise SyntaxError

    try:
        logic = re.sub(r"[\w.:+-]+", evaluated, expression).strip()
        return not logic or value(ast.parse(logic, mode="eval").body)
    except SyntaxError:
        raise SetupError(f"{flag} {expression!r}: write {noun}, joined by `and`, `or`, `not` and parentheses") from None
