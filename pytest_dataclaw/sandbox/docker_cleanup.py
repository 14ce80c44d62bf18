"""Remove what killed runs leave: a container that was created and not yet started does not end by itself."""

import fcntl
import os
import threading
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from docker.errors import DockerException
from testcontainers.core.config import testcontainers_config as config
from testcontainers.core.container import Reaper
from testcontainers.core.labels import SESSION_ID

from pytest_dataclaw.sandbox.docker_images import pull
from pytest_dataclaw.sandbox.install import cache_folder, writing_cache
from pytest_dataclaw.sandbox.link import in_background

RUN_LABEL = "dataclaw.run"
_PULL_SECONDS = 5
_lock = threading.Lock()
_arranged: set[str] = set()


def arrange_cleanup(client: Any, daemon_id: str) -> None:
    """Call this before starting a container. It acts once for each daemon."""
    with _lock, writing_cache():
        if daemon_id not in _arranged:
            _sweep(client, cache_folder() / "runs" / sha256(daemon_id.encode()).hexdigest()[:10])
            _start_reaper(client)
            _arranged.add(daemon_id)


def _start_reaper(client: Any) -> None:
    """Start Ryuk, the reaper of testcontainers. Where it cannot run, turn it off, so that containers still start."""
    if config.ryuk_disabled:
        return
    image = config.hub_image_name_prefix + config.ryuk_image

    def try_pull() -> None:
        with suppress(Exception):
            pull(client, image)

    config.ryuk_disabled = True  # Otherwise, under a registry prefix, the reaper would start a reaper for itself.
    try:
        if not client.images.list(image):
            in_background(try_pull).join(_PULL_SECONDS)  # A pull has no time limit. A slow one serves the next run.
        client.images.get(image)
        Reaper.get_instance()
        config.ryuk_disabled = False
    except Exception:  # The errors of docker and testcontainers have no common base.
        with suppress(DockerException, OSError):
            Reaper.delete_instance()


def _sweep(client: Any, folder: Path) -> None:
    """Remove the containers of runs that have ended, and register this run. This needs no reaper.

    Each run locks a file in `folder` that is named for its label. The system frees the lock when the process ends.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "gate").open("ab") as gate:
        fcntl.flock(gate, fcntl.LOCK_EX)
        for path in folder.glob("*.run"):
            with suppress(DockerException, OSError), path.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for container in client.api.containers(all=True, filters={"label": f"{RUN_LABEL}={path.stem}"}):
                    client.api.remove_container(container["Id"], v=True, force=True)
                path.unlink()
        fcntl.flock(os.open(folder / f"{SESSION_ID}.run", os.O_CREAT | os.O_RDWR, 0o644), fcntl.LOCK_SH)
