"""Where the built-in tasks and the Dockerfiles are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TASKS = _ROOT / "tasks"
DOCKER = _ROOT / "docker"
