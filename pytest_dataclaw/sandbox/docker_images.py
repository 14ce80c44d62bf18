"""The docker runtime's images: a base image with one layer for each environment and program, built on first use.

A tag is a digest of all that went into the image, so a changed pin, program or base image gives a new one.
"""

import hashlib
import io
import json
import os
import re
import tarfile
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from docker.credentials import StoreError
from docker.errors import DockerException, ImageNotFound
from filelock import FileLock
from testcontainers.core.config import testcontainers_config

from pytest_dataclaw import bundled, progress
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.sandbox.docker_container import cause_of
from pytest_dataclaw.sandbox.hidden import HiddenPaths
from pytest_dataclaw.sandbox.install import builds, cache_folder, install, prefix_of, writing_cache
from pytest_dataclaw.sandbox.spec import ACCOUNTS, BASE, PREFIXES, Spec

REPOSITORY = "pytest-dataclaw"
HOLDS_LABEL = "dataclaw.environments"

# Headers and manuals are left out of images, since sandboxes have no use for them.
_UNUSED = tuple(map(Path, ("include", "man", "share/doc", "share/info", "share/man")))


@dataclass(frozen=True)
class _Layer:
    name: str
    folder: Path
    left_out: Sequence[Path]
    digest: str


def pull(client: Any, name: str) -> None:
    """Pull an image. If the user's credential helper is broken, pull without signing in: public images allow that."""
    try:
        client.images.pull(name)
    except DockerException as error:
        if not isinstance(error.__cause__, StoreError):
            raise
        progress.say(f"pulling {name} without signing in: Docker's credential helper failed ({cause_of(error)})")
        client.images.pull(name, auth_config={})


class Images:
    def __init__(self, client: Any, platform: str, hidden: HiddenPaths, base: str | None) -> None:
        self._client = client
        # Before a build, docker-py asks every credential helper and fails if one is broken. Our builds use no registry.
        client.api._set_auth_headers = lambda headers: None
        self._platform = platform
        self._hidden = hidden
        self._dockerfile = (bundled.DOCKER / "Dockerfile").read_bytes()
        default = re.findall(r"ARG BASE_IMAGE=(\S+)", self._dockerfile.decode())[0]
        self.base: str = base or testcontainers_config.hub_image_name_prefix + default
        self._digests: dict[tuple[Path, ...], str] = {}

    def of(self, spec: Spec) -> str:
        """The tag of the image for a spec, built if it is missing."""
        try:
            image = self._pulled(spec.image)
            holds = []
            for each in (BASE, *spec.environments):
                folder = install(each, self._platform)
                holds.append(folder.name)
                layer = _Layer(each.name, folder, _UNUSED, builds(each, self._platform))
                image = self._extended(image, layer, holds)
            for name, folder in spec.programs.items():
                image = self._extended(image, self._program(name, folder), holds)
        except (DockerException, OSError) as error:
            raise HarnessError(
                f"could not build the image of the {spec.role} sandbox: {cause_of(error)}\n"
                "Check that Docker runs and has free disk space (`dce engines prune` frees some), and run again."
            ) from None
        return image

    def variables(self, image: str) -> dict[str, str]:
        """What an image sets with `ENV`."""
        lines = self._client.api.inspect_image(image)["Config"].get("Env") or []
        return dict(line.partition("=")[::2] for line in lines)

    def built(self) -> dict[str, set[str]]:
        """Map each of our images to the environments that it holds. An image comes before the one that it extends."""
        found = self._client.api.images(name=REPOSITORY, filters={"label": HOLDS_LABEL})
        return {
            tag: set(image["Labels"][HOLDS_LABEL].split())
            for image in sorted(found, key=lambda image: -image["Size"])
            for tag in image["RepoTags"] or ()
            if tag.startswith(f"{REPOSITORY}:")
        }

    def has(self, spec: Spec) -> bool:
        wanted = {prefix_of(each, self._platform).name for each in (BASE, *spec.environments)}
        return wanted in self.built().values()

    def prune(self, keep: Collection[str]) -> Iterator[str]:
        """Remove the images that hold any environment but those to keep, and say what became of each."""
        for tag, holds in self.built().items():
            if not holds <= set(keep):
                try:
                    self._client.api.remove_image(tag)
                    yield f"Removed the image {tag}"
                except DockerException as error:
                    yield f"Kept the image {tag}: {cause_of(error)}"

    def _pulled(self, own: str | None) -> str:
        name = own or self.base
        try:
            if not self._id(name):
                progress.say(f"pulling the image {name}")
                pull(self._client, name)
        except DockerException as error:
            cure = "build it, or correct --dce-agent-image" if own else "set DCE_BASE_IMAGE to a Debian image you have"
            raise SetupError(f"Docker has no image {name}, and could not pull it ({cause_of(error)}): {cure}") from None
        return self._id(name) or name

    def _id(self, name: str) -> str | None:
        with suppress(ImageNotFound):
            return str(self._client.api.inspect_image(name)["Id"])
        return None

    def _program(self, name: str, folder: Path) -> _Layer:
        left_out = self._hidden.known_under(folder)
        if (key := (folder, *left_out)) not in self._digests:
            digest = hashlib.sha256()
            for path in _tree(folder, left_out):
                digest.update(os.fsencode(f"{path.relative_to(folder)}\0{path.lstat().st_mode}\0"))
                if path.is_symlink():
                    digest.update(os.fsencode(path.readlink()))
                elif path.is_file():
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
            self._digests[key] = digest.hexdigest()
        return _Layer(name, folder, left_out, self._digests[key])

    def _extended(self, parent: str, layer: _Layer, holds: Sequence[str]) -> str:
        identity = json.dumps([parent, layer.name, layer.digest, holds, ACCOUNTS, self._dockerfile.decode()])
        version = f"{layer.name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
        tag = f"{REPOSITORY}:{version}"
        if self._id(tag):
            return tag
        folder = cache_folder() / "images"
        with writing_cache():
            folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{version}.lock"), tempfile.TemporaryFile(dir=folder) as context:
            if not self._id(tag):
                progress.say(f"building the image {tag}, once")
                with progress.ticking(lambda: f"building the image {tag}", every=30):
                    self._pack(layer, context)
                    self._client.images.build(
                        fileobj=context,
                        custom_context=True,
                        tag=tag,
                        buildargs={"BASE_IMAGE": parent},
                        labels={HOLDS_LABEL: " ".join(holds)},
                        network_mode="none",
                        use_config_proxy=False,
                        rm=True,
                        forcerm=True,
                    )
        return tag

    def _pack(self, layer: _Layer, context: IO[bytes]) -> None:
        def readable(entry: tarfile.TarInfo) -> tarfile.TarInfo:
            entry.mode = 0o755 if entry.mode & 0o100 else 0o644
            entry.mtime = int(entry.mtime)  # Cached bytecode is valid only if its source keeps this time.
            entry.uid = entry.gid = 0
            return entry

        texts = {"Dockerfile": self._dockerfile} | {f"root{path}": text.encode() for path, text in ACCOUNTS.items()}
        with tarfile.open(fileobj=context, mode="w") as archive:
            for name, text in texts.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text))
            inside = f"root{PREFIXES}/{layer.name}"
            archive.add(layer.folder.resolve(), inside, recursive=False, filter=readable)
            for path in _tree(layer.folder, layer.left_out):
                archive.add(path, f"{inside}/{path.relative_to(layer.folder)}", recursive=False, filter=readable)
        context.seek(0)


def _tree(folder: Path, left_out: Sequence[Path]) -> Iterator[Path]:
    if Path() in left_out:
        return
    skipped = {folder / path for path in left_out}
    for top, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if Path(top, name) not in skipped)
        yield from (path for name in (*folders, *sorted(files)) if (path := Path(top, name)) not in skipped)
