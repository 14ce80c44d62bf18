"""The built-in cleaning tasks as an ASGI application, for a host that starts one by name, as `openenv.yaml` does.

It cannot know what address it is served on, so it runs no trials.
"""

from pytest_dataclaw import bundled
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.serve.app import create_app
from pytest_dataclaw.serve.environment import Environment
from pytest_dataclaw.serve.episodes import OpenEpisodes
from pytest_dataclaw.settings import Settings

_tasks = [load_task(manifest, Settings()) for manifest in find_manifests(bundled.TASKS / "cleaning")]
app = create_app(Environment(OpenEpisodes(_tasks)))
