"""The files of a DAB checkout: a folder for each dataset, and in it a folder for each query."""

import json
import re
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.text import read_text

CONFIG = "db_config.yaml"
MANIFEST = "query.json"
TRUTH = "ground_truth.csv"
VALIDATE = "validate.py"
SECONDS = 3600.0
ENGINE_NAMES = {"mongo": "mongodb", "postgresql": "postgres"}
COLUMN_NAME = re.compile(r"[a-z_]\w*|\w+_\w+|(?i:name|title|id|version|category|state|symbol|date|code|type)", re.ASCII)
"""A cell of a header in a ground truth. DAB's files cannot declare a header, so a capitalised one is recognised too."""

_QUERY = re.compile(r"query_?(\d+)")
_POINTER = b"version https://git-lfs"


def is_query(folder: Path) -> bool:
    """DAB's folders of results are named alike, and hold none of these files."""
    signs = [folder.parent / CONFIG, *(folder / name for name in (MANIFEST, TRUTH, VALIDATE))]
    return bool(_QUERY.fullmatch(folder.name)) and folder.is_dir() and any(sign.exists() for sign in signs)


def read_question(manifest: Path) -> str:
    require(manifest)
    try:
        found = json.loads(read_text(manifest), strict=False)
    except ValueError as error:
        raise TaskError(f"{manifest}: not valid JSON ({error}): it should hold the question in double quotes") from None
    question = found.get("query") if isinstance(found, dict) else found
    if not isinstance(question, str) or not question.strip():
        raise TaskError(f"{manifest}: it should hold the question as a string, or as an object's `query`")
    return question.strip()


def require(path: Path) -> None:
    """Raise unless a file, or every file in a folder, is really there."""
    if not path.exists():
        raise TaskError(
            f"{path}: it is missing. In a DAB checkout, get the data with `git lfs pull` and `bash download.sh`,"
            " and other files with `git restore .`"
        )
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as content:
                if content.read(len(_POINTER)) == _POINTER:
                    raise TaskError(
                        f"{file}: it is a Git LFS pointer, not the data. Run `git lfs install && git lfs pull` there"
                    )
