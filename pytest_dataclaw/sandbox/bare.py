"""No sandbox: plain processes in a temporary folder, which see all that the user sees."""

import shutil
import tempfile
from pathlib import Path

from pytest_dataclaw.sandbox.client import Sandbox, guest_command
from pytest_dataclaw.sandbox.install import install
from pytest_dataclaw.sandbox.piped import Piped
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.spec import BASE, Layout, Spec


class Bare(Runtime):
    name = "local"
    isolation = "none"

    def start(self, spec: Spec) -> Sandbox:
        prefixes = {each.name: install(each, self.platform) for each in (BASE, *spec.environments)}
        root = Path(tempfile.mkdtemp(prefix="dce-")).resolve()
        folders = [root / name for name in ("workspace", "scratch", "home", "tmp")]
        for folder in folders:
            folder.mkdir()
        layout = Layout({name: str(path) for name, path in {**prefixes, **spec.programs}.items()}, *map(str, folders))
        return Sandbox(Piped(guest_command(layout), after=lambda: shutil.rmtree(root, True)), spec, layout)
