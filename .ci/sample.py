"""Print a `-k` expression for the tasks that CI checks besides the quick ones.

They are a dbt and an Iceberg task and, chosen by the commit's hash, a challenge and a core task on each engine.
"""

import random
import subprocess
from collections import defaultdict

from pytest_dataclaw import bundled
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.settings import Settings

# The others of these sets take minutes each.
FIXED = ["dbt_003", "iceberg_001"]
CHALLENGES = ["tune_001", "resolve_002", "ask_001", "migrate_001", "operate_002"]

rng = random.Random(subprocess.run(["git", "rev-parse", "HEAD"], stdout=subprocess.PIPE, check=True).stdout)
by_engine = defaultdict(list)
for manifest in find_manifests(bundled.TASKS):
    task = load_task(manifest, Settings())
    if "core" in task.markers:
        by_engine[task.engines].append(task.id)
print(" or ".join([*FIXED, *map(rng.choice, [*by_engine.values(), CHALLENGES])]))
