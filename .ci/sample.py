"""Print a `-k` expression for three core tasks on each engine, chosen by the commit's hash."""

import random
import subprocess
from collections import defaultdict

from pytest_dataclaw import bundled
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.settings import Settings

rng = random.Random(subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, check=True).stdout)
by_engine = defaultdict(list)
for manifest in find_manifests(bundled.TASKS):
    task = load_task(manifest, Settings())
    if "core" in task.markers:
        by_engine[task.engines].append(task.id)
print(" or ".join(task_id for ids in by_engine.values() for task_id in rng.sample(ids, 3)))
