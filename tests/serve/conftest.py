import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests import tiny
from tests.support import ROOT, run_pytest, write_files

STORED = ROOT / "tests/promises/tasks"
PREP = f"""
cat > solution.py <<'END'
{(STORED / "doubled/gt/solution.py").read_text(encoding="utf-8")}
END
mkdir -p result; printf 'shop,amount\\na,2\\nb,4\\n' > result/output_01.csv
"""
SOLVING = {
    "tiny": [
        ("describe", {"table": "sales"}),
        ("describe", {"table": "shops"}),
        ("shell", {"command": tiny.save(tiny.SOLUTION)}),
        ("run", {}),
        ("sql", {"query": "SELECT * FROM totals"}),
    ],
    "takings": [("answer", {"text": "42"})],
    "doubled": [("shell", {"command": PREP})],
    "names": [("step", {"action": {"type": "remove_duplicates"}})],
}
"""The calls that solve one task of each kind."""


@dataclass(frozen=True)
class Suite:
    folder: Path
    scores: dict


def scores_of(seen):
    return {name: seen[name] for name in ("solved", "overall_score", "artifact_score", "process_score")}


@pytest.fixture(scope="session")
def suite(tmp_path_factory, runtime):
    """A task of each kind, with the scores of its reference under pytest, and a task whose generator fails."""
    root = tmp_path_factory.mktemp("served")
    for name in ("doubled", "names", "shop"):
        shutil.copytree(STORED / name, root / "suite" / name)
    tiny.write_task(root / "suite/tiny", files={"init/generate.py": "print('noise')\n" + tiny.GENERATOR})
    run = run_pytest(root, "--agent=reference", "suite")
    broken = tiny.write_task(root / "suite/broken")
    write_files(broken, {"init/generate.py": "raise ValueError('the answer is canary')"})
    return Suite(root / "suite", {task: scores_of(run.of(task).model_dump()) for task in SOLVING})
