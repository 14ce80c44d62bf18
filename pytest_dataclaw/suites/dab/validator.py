"""The official verdict: a query's own `validate.py`. It is someone else's code, so it runs in a sandbox."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox import Environment, Runtime, Spec
from pytest_dataclaw.sandbox.shipping import put_code
from pytest_dataclaw.suites.dab.checkout import require

VALIDATOR = Environment("validator", ("python=3.11", "rapidfuzz"))
SECONDS = 120.0
"""The time limit for each answer."""


@dataclass(frozen=True)
class Validation:
    valid: bool | None
    """None if the validator failed, which says nothing of the answer."""
    reason: str


def run_validator(runtime: Runtime, file: Path, answers: Sequence[str]) -> list[Validation]:
    """A validator sees the files of its own folder, since some read the ground truth there."""
    if runtime.unprotected:
        raise SetupError(f"{file} needs a sandbox. {runtime.unprotected}. --dce-no-sandbox runs it without one.")
    require(file)
    files = {path.name: path.read_bytes() for path in file.parent.iterdir() if path.is_file()}
    with runtime.start(Spec("validator", (VALIDATOR,), memory_mb=1024)) as sandbox:
        sandbox.put(sandbox.workspace, files)
        packages = f"{sandbox.prefix(VALIDATOR.name)}/lib/python3.11/site-packages"
        guest = put_code(sandbox, Path(__file__).with_name("validator_guest.py"), sandbox.scratch)
        argv = [sandbox.python, "-I", guest, packages, str(SECONDS)]
        done = sandbox.run(argv, json.dumps(list(answers)).encode(), timeout=SECONDS * (len(answers) + 1))
    verdicts = [Validation(**json.loads(line)) for line in done.stdout.splitlines()]
    ending = "it was stopped at its time limit" if done.timed_out else f"it ended with code {done.code}"
    return verdicts + [Validation(None, ending)] * (len(answers) - len(verdicts))
