"""Write one task in Harbor's layout. The files are the templates beside this module."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from pytest_dataclaw.sandbox.spec import BASE, PREFIXES, Spec
from pytest_dataclaw.suites.harbor import layout
from pytest_dataclaw.suites.harbor.wheel import build_wheel, requirements
from pytest_dataclaw.toolbox.server import CLIENT, launcher
from pytest_dataclaw.toolbox.shell import Script

SERVICE_FILES = "environment/service"
"""The folder of an exported task that becomes `layout.HOME`."""

_CLIENT_FOLDER = "/opt/claw"
_TEMPLATES = {
    "task.toml": "task.toml",
    "environment/Dockerfile": "Dockerfile",
    "environment/docker-compose.yaml": "docker-compose.yaml",
    "tests/Dockerfile": "verifier.Dockerfile",
    "tests/docker-compose.yaml": "verifier-compose.yaml",
    "tests/test.sh": "test.sh",
}


def folder_name(task_id: str) -> str:
    """Harbor allows few characters in a task's name."""
    return "_".join(re.findall(r"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*", task_id)) or "task"


@dataclass(frozen=True, kw_only=True)
class HarborTask:
    id: str
    title: str
    keywords: Sequence[str]
    metadata: Mapping[str, str | int]
    prompt: str
    reference: Script | None
    engines: Sequence[str]
    timeout: float
    memory_mb: int
    disk_mb: int = Spec.disk_mb

    @property
    def name(self) -> str:
        return f"{layout.ORGANIZATION}/{folder_name(self.id)}"


class TaskWriter:
    def __init__(self, base_image: str, program: str) -> None:
        """`program` is the module that installs the service's engines, and runs the service."""
        wheel, content = build_wheel()
        base = f"{PREFIXES}/{BASE.name}"
        self._shared = {
            f"environment/{wheel}": content,
            "environment/requirements.txt": requirements().encode(),
            "environment/claw.py": CLIENT.read_bytes(),
            "environment/claw": launcher(f"{base}/bin/python", _CLIENT_FOLDER, layout.SOCKET),
        }
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        self._templates.filters["toml"] = _toml
        self._templates.globals |= {
            "layout": layout,
            "base_image": base_image,
            "base": base,
            "program": program,
            "wheel": wheel,
            "client_folder": _CLIENT_FOLDER,
            "socket_folder": posixpath.dirname(layout.SOCKET),
        }

    def write(self, task: HarborTask, folder: Path) -> None:
        files, templates = {**self._shared, "instruction.md": task.prompt.encode()}, dict(_TEMPLATES)
        if task.reference:
            templates["solution/solve.sh"] = "solve.sh"
            files |= {f"solution/files/{name}": data for name, data in task.reference.files.items()}
        for name, template in templates.items():
            files[name] = self._templates.get_template(template).render(task=task, engines=task.engines).encode()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
            if data.startswith(b"#!"):
                (folder / name).chmod(0o755)


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too, except that TOML forbids a bare DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
