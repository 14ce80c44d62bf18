"""Run a task author's Python (a generator, an oracle, a grader), turning what it raises into a `TaskError`."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.text import read_text


@contextmanager
def blaming(file: Path) -> Iterator[None]:
    stop_if_interrupted()
    try:
        yield
    except TaskError:
        raise
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        where = f"{file}, line {lines[-1]}" if lines else file
        raise TaskError(f"{where}: {type(error).__name__}: {error}") from error
    finally:
        stop_if_interrupted()


def load_module(file: Path) -> ModuleType:
    """Compiled from its text, so that no bytecode is written into the task."""
    name = f"dce_task_code_{abs(hash(file))}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    with blaming(file):
        exec(compile(read_text(file), str(file), "exec", dont_inherit=True), module.__dict__)
    return module


def load_function(file: Path, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(load_module(file), name, None)
    if not callable(function):
        raise TaskError(f"{file}: it must define the function {name}")
    return function
