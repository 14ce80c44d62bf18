"""Call a query's `validate`. It runs in the sandbox, imports nothing of this package, and prints a line an answer."""

import json
import os
import runpy
import signal
import sys
from types import ModuleType


class _Late(BaseException):
    """Not an `Exception`, which a validator may catch."""


def _levenshtein(one: str, other: str) -> int:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(one, other)


def main(packages: str, seconds: float) -> None:
    def stop(*_: object) -> None:
        raise _Late

    answers, out = json.load(sys.stdin), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    sys.path.append(packages)
    for name in ("common_scaffold", "common_scaffold.validate", "common_scaffold.validate.levenshtein"):
        module = sys.modules[name] = ModuleType(name)
    vars(module)["levenshtein"] = _levenshtein
    signal.signal(signal.SIGALRM, stop)
    for answer in answers:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            valid, reason = runpy.run_path(os.path.abspath("validate.py"))["validate"](answer)
            verdict = {"valid": bool(valid), "reason": str(reason)[:2000]}
        except _Late:
            verdict = {"valid": None, "reason": f"it was stopped at the time limit of {seconds:g} s"}
        except BaseException as error:
            verdict = {"valid": None, "reason": f"it raised {type(error).__name__}: {str(error)[:2000]}"}
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(json.dumps(verdict), file=out, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
