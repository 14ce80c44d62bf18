"""Run one dbt command on a project, in a sandbox that stays with the engine and is emptied after each command."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import yaml

from pytest_dataclaw.engines import Engine, QueryError
from pytest_dataclaw.engines.duckdb import DATABASE_FILE, DuckDB
from pytest_dataclaw.engines.sql.failures import START_SECONDS, start_failed, timed_out
from pytest_dataclaw.kinds.pipeline.dbt import DBT, profiles
from pytest_dataclaw.kinds.pipeline.dbt.artifacts import Artifacts
from pytest_dataclaw.kinds.pipeline.dbt.project import loaded
from pytest_dataclaw.sandbox import Files, Runtime, Sandbox, Spec
from pytest_dataclaw.sandbox.client import SandboxError
from pytest_dataclaw.sandbox.resident import Lost, Resident
from pytest_dataclaw.sandbox.shipping import put_code

_SETTINGS = {
    "DBT_PROFILE": profiles.PROFILE,
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    "DBT_VERSION_CHECK": "false",
    "DBT_PARTIAL_PARSE": "false",
    "DBT_USE_COLORS": "false",
    "DBT_LOG_LEVEL_FILE": "none",
    "DO_NOT_TRACK": "1",
}
_TAKE_VARS = re.compile("build|run|test|seed|snapshot|compile|show|ls|list|parse|run-operation|generate|freshness")
_CODE = (".sql", ".yml", ".yaml", ".md", ".py")
_SUMMARY = re.compile(r"^(?:Completed with \d+ error|Encountered an error).*?(?=^Done\. |^\[WARNING|\Z)", re.M | re.S)
_MAX_DATABASE_BYTES = 1 << 30


@dataclass(frozen=True)
class Invocation:
    """How one command ended."""

    ok: bool
    log: str
    target: Files
    """What dbt wrote to its target folder."""
    artifacts: Artifacts

    @property
    def failure(self) -> str:
        """The end of the log, where dbt says what failed."""
        text = re.sub(r"^\d\d:\d\d:\d\d(?:  |$)", "", self.log, flags=re.M)
        summary = found[0] if (found := _SUMMARY.search(text)) else text[-4000:]
        return "\n".join(line.rstrip() for line in summary[:4000].splitlines() if line.strip())


class _Dbt:
    def __init__(self, runtime: Runtime, adapter: str) -> None:
        self.adapter = adapter
        box = self.sandbox = runtime.start(Spec("dbt", (DBT,)))
        self._folder, self._database = f"{box.scratch}/run", f"{box.scratch}/database"
        # Without a sandbox, the shared memory is the host's own.
        shared = [] if runtime.isolation == "none" else ["/dev/shm"]
        self._writable = [box.workspace, box.scratch, box.home, box.temporary, *shared]
        self._ports: dict[int, int] = {}
        guest = put_code(box, Path(__file__).with_name("guest.py"), box.scratch)
        env = {"PYTHONPATH": box.prefix(DBT.name), "PYTHONHASHSEED": "0", **_SETTINGS}
        self._resident = Resident(box.spawn([box.python, "-sPB", guest, adapter, self._folder], env))
        if not self.answers():
            log = self._resident.process.stderr
            box.kill()
            raise start_failed("dbt", "its process ended", log)

    def answers(self) -> bool:
        try:
            self._resident.ask("ping", START_SECONDS)
        except Lost:
            return False
        return True

    def invoke(
        self, engine: Engine, files: Files, arguments: Sequence[str], params: Mapping[str, str], timeout: float
    ) -> Invocation:
        box = self.sandbox
        environment = {
            **params,
            **_SETTINGS,
            "DBT_PROFILES_DIR": self._folder,
            "DBT_LOG_PATH": f"{self._folder}/logs",
            "DBT_TARGET_PATH": f"{self._folder}/target",
            # A server would go on with the statement of a dbt that was stopped.
            "PGOPTIONS": f"-c statement_timeout={max(1, round(timeout))}s",
        }
        command = {"arguments": _with_vars(arguments, params), "environment": environment}
        request = {"command.json": command, "profiles.yml": self._profile(engine, timeout)}
        box.put(self._folder, {name: json.dumps(content).encode() for name, content in request.items()})
        try:
            box.put(box.workspace, files)
            code = self._resident.ask("run", timeout)[0].get("code")
            box.stop_processes(keep=[self._resident.process.pid])
            written = box.get(self._folder, first=["log", "target/*.json"])
            if isinstance(engine, DuckDB):
                box.remove(f"{box.workspace}/target")
                beside = {name: data for name, data in box.get(box.workspace).items() if not name.endswith(_CODE)}
                engine.replace_database(box.get(self._database, limit=_MAX_DATABASE_BYTES), beside)
            box.remove(*self._writable)
        except (Lost, SandboxError) as error:
            box.kill()
            late = isinstance(error, Lost) and error.late
            raise QueryError(timed_out(timeout) if late else f"dbt could not run this project: {error}") from None
        log = written.get("log", b"").decode(errors="replace").replace(f"{self._folder}/", "")
        if code not in (0, 1, 2):
            log += f"\ndbt ended with the code {code}, perhaps for lack of memory"
        target = {name.removeprefix("target/"): data for name, data in written.items() if name.startswith("target/")}
        target.pop("partial_parse.msgpack", None)
        return Invocation(code == 0, log, target, Artifacts.read(target, profiles.DEFAULT_SCHEMAS[self.adapter]))

    def _profile(self, engine: Engine, timeout: float) -> dict[str, Any]:
        if isinstance(engine, DuckDB):
            self.sandbox.put(self._database, engine.database_files())
            return profiles.for_file(f"{self._database}/{DATABASE_FILE}")
        address = engine.direct()
        assert address
        if (host_port := engine.sandbox.connect(address[0])) not in self._ports:
            self._ports[host_port] = self.sandbox.expose(host_port)
        url = address[1].replace("{port}", str(self._ports[host_port]))
        return profiles.for_server(self.adapter, url, max(1, timeout))


_beside: WeakKeyDictionary[Sandbox, _Dbt] = WeakKeyDictionary()
"""For the sandbox of each engine, the dbt that works on it."""


def invoke(
    engine: Engine, runtime: Runtime, files: Files, arguments: Sequence[str], params: Mapping[str, str], timeout: float
) -> Invocation:
    """Raises `QueryError` only if dbt did not come to its end."""
    dbt = _beside.get(engine.sandbox)
    if dbt is None or not dbt.answers():
        if dbt:
            dbt.sandbox.kill()
        dbt = _beside[engine.sandbox] = _Dbt(runtime, engine.dialect.parser)
        engine.sandbox.ends_with_it(dbt.sandbox)
    try:
        done = dbt.invoke(engine, files, arguments, params, timeout)
    except BaseException:
        dbt.sandbox.kill()
        raise
    # A Python model can do what any process can, so its sandbox is not used again.
    if any(name.endswith(".py") and b"model" in data for name, data in files.items()):
        dbt.sandbox.kill()
    return done


def _with_vars(arguments: Sequence[str], params: Mapping[str, str]) -> list[str]:
    """dbt heeds only the last `--vars`, so that one must hold both the parameters and the command's own."""
    if not params or not any(map(_TAKE_VARS.fullmatch, arguments)):
        return list(arguments)
    own = "{}"
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before == "--vars" or word.startswith("--vars="):
            own = word.removeprefix("--vars=")
    if (given := loaded(own.encode())) or own.strip() == "{}":
        with suppress(RecursionError):
            return [*arguments, "--vars", yaml.safe_dump({**params, **given}, sort_keys=False)]
    return list(arguments)  # dbt says what is wrong with them.
