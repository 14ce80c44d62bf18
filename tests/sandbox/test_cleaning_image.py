"""docker/cleaning.Dockerfile builds, unedited, and its container serves."""

import json
import subprocess
import sys
import tomllib
from contextlib import ExitStack, closing

from docker import DockerClient
from docker.utils import tar

from pytest_dataclaw.sandbox import Spec
from tests.sandbox.waiting import until
from tests.support import ROOT, need

# It takes the place of python:3.11-slim. The daemon reaches no registry, so pip finds its packages in the image.
BASE = """
FROM {python}
COPY wheels /wheels
ENV PATH=/opt/dce/base/bin:$PATH
RUN python -m venv /venv
ENV PATH=/venv/bin:$PATH PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels PIP_COMPILE=0
"""
CLIENT = """
import json, os, urllib.request
def post(route, **body):
    return json.load(urllib.request.urlopen("http://127.0.0.1:7860" + route, json.dumps(body).encode()))
post("/reset", task_id="task2_medium")
print(json.dumps([os.getuid(), post("/step", type="convert_type", column="date", target_type="datetime")["reward"]]))
"""


def test_the_image_installs_the_project_and_plays_a_step(docker, docker_env, tmp_path):
    need(sys.version_info[:2] == (3, 11), "the wheels must be fetched by the Python version that the image has, 3.11")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "-w", tmp_path / "wheels", *wanted], check=True)
    (tmp_path / "Dockerfile").write_text(BASE.format(python=docker.images.of(Spec("agent"))), encoding="utf-8")

    with ExitStack() as stack:
        client = stack.enter_context(closing(DockerClient(docker_env["DOCKER_HOST"], timeout=900)))

        def build(folder, **options):
            context = stack.enter_context(tar(str(folder), exclude=[".*", "**/__pycache__", "reports"]))
            image, _ = client.images.build(
                fileobj=context, custom_context=True, network_mode="none", rm=True, forcerm=True, **options
            )
            return image

        base = build(tmp_path, tag="dataclaw-test-python")
        stack.callback(base.remove, force=True)
        image = build(ROOT, dockerfile="docker/cleaning.Dockerfile", buildargs={"BASE_IMAGE": base.id})
        stack.callback(image.remove, force=True)
        container = client.containers.run(image, detach=True, network="none")
        stack.callback(container.remove, force=True)

        def listening():
            container.reload()
            assert container.status == "running", container.logs().decode()
            return b"running on http://0.0.0.0:7860" in container.logs()

        until(listening)
        code, output = container.exec_run(["python", "-c", CLIENT])
    assert code == 0, output.decode()
    user, reward = json.loads(output)
    assert user == 1000
    assert reward > 0
