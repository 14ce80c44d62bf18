"""Hold a solution to its task's size limit, so that it cannot carry its answers along."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.kinds.pipeline.path_keys import outside, under
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.sandbox import Files


def within_limit(task: PipelineTask, solution: Program) -> Program:
    """The solution's code over the starting workspace. Other files are left behind, and so need not be counted.

    Raises `QueryError` if the code is too large.
    """
    if (limit := task.keys.max_solution_bytes) is None:
        return solution
    start, code = task.workspace(), _used(solution.entry, task.runner.sources(solution))
    own = {name: data for name, data in code.items() if name == solution.entry or start.get(name) != data}
    if (size := sum(map(len, own.values()))) > limit:
        raise QueryError(f"the solution ({', '.join(own)}) has {size:,} bytes, and the limit is {limit:,}")
    paths = [keys.path or "" for keys in task.keys.files.values()]
    return replace(solution, files=outside(start, paths) | under(solution.files, paths) | own)


def _used(entry: str, sources: Files) -> Files:
    """The entry, and the modules and packages that it names, directly or through one another."""
    used, unread = {entry: sources[entry]}, [entry]
    while unread:
        words = set(re.findall(r"\w+", sources[unread.pop()].decode(errors="replace")))
        named = [name for name in sources if name not in used and PurePosixPath(name.split("/")[0]).stem in words]
        used |= {name: sources[name] for name in named}
        unread += named
    return used
