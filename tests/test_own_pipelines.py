"""Follow docs/own-pipelines.md from top to bottom.

Each `sh` block is run. Each line of a `text` block must be in what was last printed; `...` stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT, clean_env


def test_the_page_can_be_followed(runtime, tmp_path):
    blocks = re.findall(r"^```(sh|text)\n(.*?)^```$", (ROOT / "docs/own-pipelines.md").read_text(), re.M | re.S)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    env = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin", "DOCKER_HOST": f"unix://{tmp_path}/absent.sock"}
    assert {language for language, _ in blocks} == {"sh", "text"}
    printed = ""
    for language, text in blocks:
        if language == "sh":
            argv = ["bash", "-ec", f"exec 2>&1\n{text}"]
            done = subprocess.run(argv, cwd=tmp_path, env=clean_env(env), capture_output=True, text=True, timeout=1800)
            printed = done.stdout
            assert done.returncode == 0, f"{text}\n{printed}"
        else:
            for line in text.splitlines():
                assert re.search(".*".join(map(re.escape, line.strip().split("..."))), printed), f"{line}\n{printed}"
