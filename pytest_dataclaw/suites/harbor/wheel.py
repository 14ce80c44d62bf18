"""This package as a wheel, made from the installed copy, so that an exported image needs no index to find it."""

import io
import re
import zipfile
from importlib.metadata import distribution, version
from pathlib import Path

import pytest_dataclaw

_LEFT_OUT = {"_bundled", "__pycache__"}
_TAGS = "Wheel-Version: 1.0\nGenerator: pytest-dataclaw\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_wheel() -> tuple[str, bytes]:
    """Its file name and content. It leaves out the built-in tasks, and the same code always gives the same bytes."""
    installed, package = distribution("pytest-dataclaw"), Path(pytest_dataclaw.__file__).parent
    name = f"pytest_dataclaw-{installed.version}"
    files = {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(package.rglob("*"))
        if path.is_file() and _LEFT_OUT.isdisjoint(path.relative_to(package).parts)
    }
    files[f"{name}.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: pytest-dataclaw\nVersion: {installed.version}\n".encode()
    )
    files[f"{name}.dist-info/WHEEL"] = _TAGS.encode()
    record = f"{name}.dist-info/RECORD"
    files[record] = "".join(f"{path},,\n" for path in [*files, record]).encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
    return f"{name}-py3-none-any.whl", content.getvalue()


def requirements() -> str:
    """The wheel's dependencies at the versions installed here, since a task's data is generated with them."""
    wanted = (line for line in distribution("pytest-dataclaw").requires or () if "extra ==" not in line)
    names = (re.split(r"[^\w.,\[\]-]", line)[0] for line in wanted)
    return "".join(f"{name}=={version(name.partition('[')[0])}\n" for name in names)
