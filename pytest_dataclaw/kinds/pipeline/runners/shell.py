"""A solution that is a shell script, which reaches the engine through its usual command-line clients."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from pytest_dataclaw.engines import EngineSpec, Program, QueryError, Result
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline import actions, clock
from pytest_dataclaw.kinds.pipeline.actions import Action
from pytest_dataclaw.kinds.pipeline.runners import shell_text
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target
from pytest_dataclaw.kinds.pipeline.runners.shell_clients import CLIENTS
from pytest_dataclaw.sandbox import Files, Sandbox, SandboxError
from pytest_dataclaw.text import decode

_LONGEST_OUTPUT = 200_000
_START = 'find . -name "*.sh" -exec chmod +x {} +; exec bash "./$0" "$@" 2>&1'
_SYSTEM_PROFILE = re.compile(r"(?<![^\s;&])(source|\.)[ \t]+/etc/(?:profile|bashrc|bash\.bashrc)[^\s;&|]*")
_ABSOLUTE_PATH = re.compile(r"""(?<![^\s="'`(-])/[\w./+-]+""", re.A)
_PROFILES = (".bashrc", ".bash_profile", ".profile")
_STAND_INS = {
    # On the servers that such jobs come from, sh is bash.
    "sh": '#!/bin/sh\nexec bash "$@"\n',
    "kinit": "#!/bin/sh\n",
    "sudo": """#!/bin/sh
while :; do case $1 in -u | -g | -iu) shift 2 ;; -*) shift ;; *) break ;; esac; done
exec bash -c '"$@"' sudo "$@"
""",
}


class ShellScript(Runner):
    entries = ("solution.sh",)
    writes_files = True

    def __init__(self, engine: EngineSpec) -> None:
        if engine.name not in CLIENTS:
            raise SetupError(f"{engine.label} has no client for the shell runner: use one of {', '.join(CLIENTS)}")
        super().__init__(engine)
        self._clients = CLIENTS[engine.name]
        self.environments = self._clients.environments
        self.guide = (
            f"`claw run` starts `solution.sh` with bash, in a copy of the workspace, and only there does it have"
            f" {self._clients.guide} It fails if it exits with a code other than 0. Any parameters are its"
            " arguments too, in the order below. `claw run FILE.sh` runs another script in the same way."
        )

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        from pytest_dataclaw.engines.sql.failures import timed_out

        if not _is_shell(program.entry):
            return target.engine.run(program, timeout)
        scripts = {name: _portable(data) for name, data in program.files.items() if _is_shell(name)}
        files = {**program.files, **{name: text.encode() for name, text in scripts.items()}}
        with self._clients.open(target, files, timeout) as (sandbox, programs):
            variables = _install(sandbox, programs, [*scripts.values(), *program.params.values()])
            argv = ["bash", "-c", _START, program.entry, *program.params.values()]
            try:
                done = sandbox.run(argv, env={**program.params, **variables}, timeout=timeout)
                left = target.files_in(sandbox)
            except SandboxError:
                raise QueryError("the job's sandbox ended while it ran, perhaps for lack of memory") from None
        printed = (done.stdout + done.stderr).decode(errors="replace")
        if len(printed) > _LONGEST_OUTPUT:
            printed = f"{printed[: _LONGEST_OUTPUT // 2]}\n[...]\n{printed[-_LONGEST_OUTPUT // 2 :]}"
        if done.code:
            ending = timed_out(timeout) if done.timed_out else f"{program.entry} exited with code {done.code}"
            raise QueryError(f"{printed.strip()}\n{ending}".strip())
        return Result(text=printed, files=left)

    def parameter(self, entry: str, name: str) -> str:
        return f"the variable `${name}`"

    def sources(self, program: Program) -> Files:
        return {n: data for n, data in program.files.items() if n == program.entry or n.endswith(shell_text.CODE)}

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        done: list[Action] = []
        copies: actions.Copies = {}
        for is_python, code in shell_text.pieces(program):
            if is_python:
                done += actions.of_python(code, tables, outputs)
            else:
                done += actions.of_sql(code, self.engine.dialect, tables, outputs, copies)
        return done

    def tables_named(self, program: Program, tables: Collection[str]) -> list[str]:
        named: set[str] = set()
        for is_python, code in shell_text.pieces(program):
            if is_python:
                named.update(actions.mentioned(code, tables))
            else:
                named.update(actions.named_in_sql(code, self.engine.dialect, tables))
        return [name for name in tables if name in named]

    def at_another_time(self, entry: str, source: str) -> str:
        shifts = {
            ".sh": shell_text.shifted,
            ".py": clock.shift_python,
            ".sql": clock.shift_sql,
            ".hql": clock.shift_sql,
        }
        try:
            return shifts.get(PurePosixPath(entry).suffix, str)(source)
        except SyntaxError:  # A Python file that the job cannot be running.
            return source


def _is_shell(name: str) -> bool:
    return name.endswith(".sh")


def _portable(script: bytes) -> str:
    """As UTF-8 with LF line ends. The system's profile is not read: it would reset PATH, or be missing."""
    return _SYSTEM_PROFILE.sub(r"\1 /dev/null", decode(script))


def _install(sandbox: Sandbox, programs: dict[str, str], texts: list[str]) -> dict[str, str]:
    """Put the clients on the PATH, and wherever else the scripts may look for them. Returns the job's variables."""
    home, paths = (
        f"{sandbox.scratch}/job",
        {path.rstrip("/") for text in texts for path in _ABSOLUTE_PATH.findall(text)},
    )
    # Bash lets a function be named like a path, such as /opt/hive/bin/hive. So nothing is written outside the job.
    functions = "".join(
        f'function {place} {{ {home}/bin/{name} "$@"; }}\n'
        for path in sorted(paths)[:500]
        for name in programs
        for place in (path, f"{path}/{name}", f"{path}/bin/{name}")
        if place.endswith(f"/{name}")
    )
    installed = {f"bin/{name}": text.encode() for name, text in (programs | _STAND_INS).items()}
    sandbox.put(home, {**installed, "functions": functions.encode()})
    sandbox.put(sandbox.home, dict.fromkeys(_PROFILES, b""))
    homes = dict.fromkeys(("HIVE_HOME", "SPARK_HOME", "HADOOP_HOME"), home)
    return {**homes, "PATH": f"{home}/bin:{sandbox.path}", "BASH_ENV": f"{home}/functions", "PYTHONHASHSEED": "0"}
