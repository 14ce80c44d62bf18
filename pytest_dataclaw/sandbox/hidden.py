"""What no sandbox may see, even inside a folder that is mounted into it: answers, records, reports and keys."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_dataclaw.errors import SetupError

CACHED_ANSWERS = "dce-answers"
# A repository's history holds its tasks' answers too.
_NAMES = {".git", ".env", "gt", "ground_truth.csv", "query_full.md", "amb_kb.json", CACHED_ANSWERS}
_REPORTS = ("experiment_report_", "experiment_plan_")


class HiddenPaths:
    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths: set[Path] = set()
        self._found: dict[Path, list[Path]] = {}
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        self._paths.update(path.resolve() for path in paths)

    def known_under(self, folder: Path) -> list[Path]:
        """This run's tasks and output that lie in a folder, relative to it."""
        real = folder.resolve()
        return _outermost(path.relative_to(real) for path in self._paths if path.is_relative_to(real) and path.exists())

    def under(self, mount: Path) -> list[Path]:
        """The paths to hide in a user's mount, relative to it. They include other suites and other runs' records."""
        real = mount.resolve()
        if not real.exists():
            raise SetupError(f"--dce-mount={mount}: there is no such file or folder")
        for path in (real, *real.parents):
            if path in self._paths or _holds_answers(path) or (path == real and path.name in _NAMES):
                raise SetupError(f"--dce-mount={mount}: {path} holds answers, records or keys; mount another folder")
        if real not in self._found:
            self._found[real] = [path.relative_to(real) for path in _search(real)]
        return _outermost([*self.known_under(real), *(path for path in self._found[real] if (real / path).exists())])


def _holds_answers(folder: Path) -> bool:
    is_task = os.path.exists(folder / "task.md") and os.path.isdir(folder / "gt")
    return is_task or os.path.exists(folder / ".dce-trial")


def _search(root: Path) -> Iterator[Path]:
    for top, folders, files in os.walk(root):
        if (".dce-trial" in files or "task.md" in files) and _holds_answers(Path(top)):
            folders.clear()
            yield Path(top)
            continue
        for name in (*folders, *files):
            if (name in _NAMES or name.startswith(_REPORTS)) and not os.path.islink(f"{top}/{name}"):
                yield Path(top, name)
        folders[:] = [name for name in folders if name not in _NAMES]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths), key=lambda path: path.parts):
        if not (kept and path.is_relative_to(kept[-1])):
            kept.append(path)
    return kept
