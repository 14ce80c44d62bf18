"""Names on disk. Whatever a model, a task or an agent's file is called, it stays inside its folder and runs nothing."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from pytest_dataclaw.errors import HarnessError

RECORD = "score.json"
MARKER = ".dce-trial"
RENAMED = "renamed.json"
OURS = re.compile(r"score(\.\d+)?\.json|\.dce-trial|renamed\.json", re.IGNORECASE)
"""The store's own files, at the top of a trial's folder."""

# What pytest would import, collect or take settings from, and what git and dotenv would obey.
_LIVE = re.compile(
    r"(?i:conftest\.py|__init__\.py|test.*\.(py|txt)|.*_test\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini"
    r"|setup\.cfg|\.git|\.env)|task\.md",
    re.DOTALL,
)
# GitHub refuses a whole artifact for one of these in a path. A zip file would turn a backslash into a folder.
_UNPORTABLE = re.compile(r'["*:<>?|\\\r\n]')
_LONGEST_PART = 80
_LONGEST_NAME = 200
_LONGEST_PATH = 600


def safe_part(name: str) -> str:
    """One visible path part. A name that had to change ends in a digest, so that two names stay apart."""
    safe = re.sub(r"[^\w.+@=-]+", "-", name).strip(".-")
    safe = safe.encode()[:_LONGEST_PART].decode(errors="ignore")
    return name if name and safe == name else f"{safe or 'unnamed'}-{_digest(name)[:6]}"


def stored_names(names: Iterable[str]) -> dict[str, str]:
    """The relative path under which each file is kept: its own, unless that is unsafe, taken or too long."""
    wanted = {name: _harmless(name) for name in names}
    folders = {str(parent).casefold() for path in wanted.values() for parent in PurePosixPath(path).parents}
    stored: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(wanted, key=lambda name: (wanted[name] != name, name)):
        path = wanted[name]
        # Compared without case, since the folder may be on such a disk, or be unpacked on one.
        if path.casefold() in taken or path.casefold() in folders:
            path += f".{_digest(name)[:12]}.saved"
        taken.add(path.casefold())
        stored[name] = path
    return stored


def check_inside(name: str) -> None:
    if "\0" in name or any(part in ("", ".", "..") for part in name.split("/")):
        raise HarnessError(f"{name!r} is not a path inside a trial's folder.")


def _harmless(name: str) -> str:
    check_inside(name)
    escaped = _UNPORTABLE.sub(lambda found: f"%{ord(found[0]):02X}", name)
    parts = [f"{part}.saved" if _LIVE.fullmatch(part) else part for part in escaped.split("/")]
    if OURS.fullmatch(parts[0]):
        parts[0] += ".saved"
    sizes = [len(part.encode(errors="replace")) for part in parts]
    not_text = re.search(r"[\ud800-\udfff]", name)
    if not_text or max(sizes) > _LONGEST_NAME or sum(sizes) + len(parts) > _LONGEST_PATH:
        return f"renamed/{_digest(name)[:24]}"
    return "/".join(parts)


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()
