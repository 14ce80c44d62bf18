"""MySQL's data folder before its first use: the system tables and the time zones, with no account of ours.

Making one takes most of a start, so a copy stays in the user's cache. It is taken before any other code has run.
"""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.sandbox import BASE, Sandbox
from pytest_dataclaw.sandbox.install import cache_folder, prefix_of
from pytest_dataclaw.sandbox.shipping import put_code

_ZONES = Path(__file__).with_name("zones.py")
_UNPACK = "mkdir unpacked && tar -xzf - -C unpacked && mv -T unpacked data"
# Half of the folder is empty pages, which take no time to unpack once they are holes.
_PACK = "cp -r --sparse=always data sparse && mkdir packed && tar -Sczf packed/data.tar.gz -C sparse ."


def kept_copy(sandbox: Sandbox, options: str) -> Path:
    builds = [prefix_of(environment).name for environment in (BASE, *sandbox.spec.environments)]
    made_from = ascii([builds, options, _PACK, _ZONES.read_bytes()]).encode()
    return cache_folder() / "mysql" / f"{hashlib.sha256(made_from).hexdigest()[:16]}.tar.gz"


def make_data_folder(sandbox: Sandbox, mysqld: Sequence[str], copy: Path) -> None:
    """Leave `data` in the sandbox's scratch folder. A copy that is damaged, or cannot be kept, costs only time."""
    folder = sandbox.scratch
    try:
        with suppress(OSError):
            if sandbox.run(["sh", "-c", _UNPACK], copy.read_bytes(), cwd=folder).code == 0:
                return
        _initialize(sandbox, mysqld)
        if sandbox.run(["sh", "-c", _PACK], cwd=folder).code == 0:
            with suppress(OSError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                partial = copy.with_name(f".{secrets.token_hex(8)}")  # Another worker may be reading the copy.
                partial.write_bytes(sandbox.get(f"{folder}/packed")["data.tar.gz"])
                partial.replace(copy)
    finally:
        sandbox.remove(*(f"{folder}/{name}" for name in ("unpacked", "sparse", "packed", "zones.py", "zones.sql")))


def _initialize(sandbox: Sandbox, mysqld: Sequence[str]) -> None:
    step = sandbox.run(
        [sandbox.python, "-I", put_code(sandbox, _ZONES, sandbox.scratch)], timeout=failures.START_SECONDS
    )
    if step.code == 0:
        sandbox.put(sandbox.scratch, {"zones.sql": step.stdout})
        first = ["--initialize-insecure", f"--init-file={sandbox.scratch}/zones.sql"]
        step = sandbox.run([*mysqld, *first], timeout=failures.START_SECONDS)
    if step.code:
        what = "ran out of time" if step.timed_out else f"ended with code {step.code}"
        raise failures.start_failed("MySQL", f"preparing its data folder {what}", step.stderr)
