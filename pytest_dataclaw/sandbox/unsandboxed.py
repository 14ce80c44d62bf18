"""No sandbox: plain processes in a temporary folder, which see all that the user sees."""

import shutil
import tempfile
from pathlib import Path

from pytest_dataclaw.sandbox.client import Sandbox, guest_command
from pytest_dataclaw.sandbox.piped import PipeTransport
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.spec import SandboxLayout, Spec


class Unsandboxed(Runtime):
    name = "local"
    isolation = "none"

    def start(self, spec: Spec) -> Sandbox:
        prefixes = self._installed(spec)
        root = Path(tempfile.mkdtemp(prefix="dce-")).resolve()
        folders = [root / name for name in ("workspace", "scratch", "home", "tmp")]
        for folder in folders:
            folder.mkdir()
        workspace, scratch, home, temporary = map(str, folders)
        places = {name: str(path) for name, path in {**prefixes, **spec.programs}.items()}
        layout = SandboxLayout(places, workspace, scratch, home, temporary)
        return Sandbox(PipeTransport(guest_command(layout), after=lambda: shutil.rmtree(root, True)), spec, layout)
