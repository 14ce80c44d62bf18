"""Where a cluster's path is in the sandbox. `Support.java` applies the same rule to Spark's own reads and writes."""

import glob
import os
import re
from pathlib import Path


def placed(path: str, folder: str) -> str:
    """A relative path is in `folder`. An absolute one, with any scheme and host, is in the workspace.

    Only the sandbox's own folders, of which the workspace is the first, stand for themselves.
    """
    own = os.environ["DCE_SPARK_OWN_FOLDERS"].split(":")
    path = os.path.normpath(os.path.join(folder, re.sub(r"^\w+:(//[^/]*)?(?=/|$)", "/", path).replace("//", "/")))
    return path if any(f"{path}/".startswith(f"{one}/") for one in own) else own[0] + path.rstrip("/")


def matches(path: str, folder: str) -> list[Path]:
    """The files and folders that a path stands for. It may be a pattern."""
    place = placed(path, folder)
    return [Path(place)] if os.path.lexists(place) else [Path(found) for found in sorted(glob.glob(place))]


def data_files(path: str, folder: str) -> list[Path]:
    """The files at a path, or directly in it. Like Hadoop, this passes over names such as `_SUCCESS`."""
    found = []
    for match in matches(path, folder):
        found += [one for one in sorted(match.iterdir()) if one.name[0] not in "._"] if match.is_dir() else [match]
    return [file for file in found if file.is_file()]
