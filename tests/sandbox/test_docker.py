"""What only the docker runtime has: its choice, its images, and its containers' ends."""

import io
import json
import os
import subprocess
import sys
import tarfile
import uuid
from importlib.util import find_spec

import pytest
from docker import DockerClient

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox import Spec, open_runtime
from pytest_dataclaw.sandbox.docker import ROLE_LABEL
from pytest_dataclaw.settings import Settings
from tests.agents.rig import SOLVE, run_trials
from tests.model_server import ModelServer, Say
from tests.sandbox.waiting import until
from tests.support import TASKS, clean_env, need, run_dce, run_pytest, write_files

HOLDER = """
import os, sys
from pytest_dataclaw.sandbox import Spec, open_runtime
from pytest_dataclaw.settings import Settings
sandbox = open_runtime(Settings(environ=os.environ)).start(Spec(sys.argv[1]))
print("ready", flush=True)
for line in sys.stdin:
    print(sandbox.run(["echo", "alive"]).stdout.decode(), end="", flush=True)
"""
# It stands in for Ryuk, whose image needs a registry, and prints the filter that it is asked to reap.
REAPER = "import socket; s, _ = socket.create_server(('', 8080)).accept(); print(s.recv(999).decode()); s.recv(1)"
UNOBTAINABLE = "127.0.0.1:1/absent:1"
STALLED_PULL = """
import docker, threading
docker.APIClient.pull = lambda *_, **__: threading.Event().wait()
"""


@pytest.fixture(scope="module")
def client(docker_env):
    client = DockerClient(docker_env["DOCKER_HOST"], timeout=300)
    yield client
    client.close()


@pytest.fixture
def hold(docker_env):
    """Start another run, which holds one sandbox of the given role."""
    started = []

    def start(role, env=None, through=(), before=""):
        pipe, argv = subprocess.PIPE, [*through, sys.executable, "-c", before + HOLDER, role]
        env = clean_env(docker_env | (env or {}))
        started.append(subprocess.Popen(argv, env=env, stdin=pipe, stdout=pipe, bufsize=0))
        assert started[-1].stdout.readline() == b"ready\n"
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def containers(client, role):
    return client.api.containers(all=True, filters={"label": f"{ROLE_LABEL}={role}"})


def test_auto_imports_nothing_of_docker_where_there_is_no_sign_of_it():
    code = """if True:
        import sys
        from pytest_dataclaw.sandbox import selection
        from pytest_dataclaw.settings import Settings
        selection._DOCKER_SIGNS = ("~/absent",)
        print(selection.open_runtime(Settings()).name, {"docker", "testcontainers", "requests"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], env=clean_env()) == b"local set()\n"


def test_without_a_daemon_auto_is_local_and_docker_is_an_error_with_the_cure(no_docker_env, monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", no_docker_env["DOCKER_HOST"])
    assert open_runtime(Settings()).name == "local"
    with pytest.raises(SetupError, match="--dce-agent-image needs the docker runtime"):
        open_runtime(Settings(agent_image="mine"))
    suite = f"--dce-suite={TASKS / 'offline-compute/DuckDB/duckdb_001'}"
    run = run_pytest(tmp_path, suite, "--agent=reference", "--dce-runtime=docker", env=no_docker_env)
    assert run.code
    assert "no Docker daemon answers" in run.out
    assert "Start Docker" in run.out
    assert "Traceback" not in run.out


def test_a_container_is_confined_publishes_nothing_and_is_gone_once_killed(docker, client):
    assert docker.memory_mb() == client.info()["MemTotal"] >> 20
    with docker.start(Spec("inspected", memory_mb=100, disk_mb=100)):
        (found,) = containers(client, "inspected")
        host = client.api.inspect_container(found["Id"])["HostConfig"]
    assert not found["Ports"]
    assert found["Labels"]["org.testcontainers"] == "true"
    assert (host["NetworkMode"], host["CapDrop"], host["LogConfig"]["Type"]) == ("none", ["ALL"], "none")
    assert 100 << 20 < host["Memory"] < 500 << 20
    assert host["PidsLimit"] > 0
    assert not containers(client, "inspected")


def test_containers_end_with_a_killed_run_and_the_next_removes_the_rest_but_no_live_runs(hold, client):
    live, killed = hold("live"), hold("killed")
    (ended,) = containers(client, "killed")
    # What a run leaves when it is killed between creating a container and starting it.
    client.containers.create(ended["Image"], "true", labels={**ended["Labels"], ROLE_LABEL: "left"})
    killed.kill()
    killed.wait()
    until(lambda: not containers(client, "killed"))
    assert containers(client, "left")
    hold("next")
    assert not containers(client, "left")
    live.stdin.write(b"\n")
    assert live.stdout.readline() == b"alive\n"


def with_reaper(image):
    return {"TESTCONTAINERS_RYUK_DISABLED": "false", "RYUK_CONTAINER_IMAGE": image}


@pytest.mark.parametrize("prefix", ["", "mirror/"])
def test_the_reaper_of_testcontainers_is_told_to_reap_a_runs_containers(docker, client, hold, prefix):
    network = os.environ.get("DCE_TEST_DOCKER_NETWORK")
    command = json.dumps(["/opt/dce/base/bin/python", "-u", "-c", REAPER])
    dockerfile = f"FROM {docker.images.of(Spec('agent'))}\nLABEL dataclaw.role=reaper\nCMD {command}"
    client.images.build(fileobj=io.BytesIO(dockerfile.encode()), tag=f"{prefix}dataclaw-test-reaper", rm=True)
    env = with_reaper("dataclaw-test-reaper") | {"TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX": prefix}
    env["TESTCONTAINERS_CONNECTION_MODE"] = "bridge_ip"
    run = hold("reaped", env, through=["nsenter", f"--net={network}"] if network else [])
    (sandbox,), (reaper,) = containers(client, "reaped"), containers(client, "reaper")
    label = "org.testcontainers.session-id"
    assert until(lambda: client.api.logs(reaper["Id"]).decode().strip()) == f"label={label}={sandbox['Labels'][label]}"
    assert sandbox["HostConfig"]["NetworkMode"] == "none"
    run.kill()
    until(lambda: not containers(client, "reaped") + containers(client, "reaper"))


@pytest.mark.parametrize("fault", ["pull fails", "pull stalls", "reaper exits"])
def test_sandboxes_start_where_the_reaper_cannot(docker, client, hold, fault):
    image = docker.images.base if fault == "reaper exits" else UNOBTAINABLE
    run = hold("unreaped", with_reaper(image), before=STALLED_PULL if fault == "pull stalls" else "")
    run.stdin.write(b"\n")
    assert run.stdout.readline() == b"alive\n"
    run.kill()
    until(lambda: not containers(client, "unreaped"))
    assert not client.api.containers(all=True, filters={"name": "testcontainers-ryuk"})


def test_the_users_own_image_keeps_its_programs_and_variables_but_not_its_entry_point(docker, client):
    dockerfile = f"""FROM {docker.images.base}
        COPY python /own/python
        ENV PATH=/own:/usr/bin:/bin GREETING=hello
        ENTRYPOINT ["false"]
        CMD ["nonsense"]"""
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for name, text in {"Dockerfile": dockerfile, "python": "#!/bin/sh\necho $GREETING $HOME\n"}.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    context.seek(0)
    client.images.build(fileobj=context, custom_context=True, tag="dataclaw-test-own", rm=True, network_mode="none")
    with docker.start(Spec("agent", image="dataclaw-test-own")) as sandbox:
        assert sandbox.run(["python"]).stdout == f"hello {sandbox.home}\n".encode()


def test_a_name_that_is_no_image_is_an_error_with_the_cure(docker):
    with pytest.raises(SetupError, match=r"Not An Image.*--dce-agent-image"):
        docker.start(Spec("agent", image="Not An Image"))


@pytest.mark.filterwarnings("ignore:docker-credential-absent not installed")
@pytest.mark.parametrize("config", [{"credsStore": "absent"}, {"credHelpers": {"127.0.0.1:1": "absent"}}])
def test_a_broken_credential_helper_stops_neither_a_build_nor_a_pull(docker_env, config, monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", docker_env["DOCKER_HOST"])
    monkeypatch.setenv("DOCKER_CONFIG", str(write_files(tmp_path / "docker", {"config.json": json.dumps(config)})))
    images = open_runtime(Settings(runtime="docker", environ=docker_env)).images
    before = images.built()
    tool = write_files(tmp_path / "tool", {"tool": uuid.uuid4().hex})
    assert images.of(Spec("agent", programs={"tool": tool})) in images.built().keys() - before
    with pytest.raises(SetupError, match="connection refused"):  # The pull got as far as the registry's address.
        images.of(Spec("agent", image=UNOBTAINABLE))


def test_a_mount_that_the_container_cannot_read_is_an_error_with_the_cure(docker, client, tmp_path):
    write_files(tmp_path, {"agent.py": ""}).chmod(0o300)
    with pytest.raises(SetupError, match="chmod -R a"):
        docker.start(Spec("unreadable", mounts=(tmp_path,)))
    tmp_path.chmod(0o700)
    assert not containers(client, "unreadable")


def test_an_image_is_tagged_by_content_and_pruned_once_no_pin_names_it(docker, docker_env, client, tmp_path):
    def image(name, text):
        return docker.images.of(Spec("agent", programs={"tool": write_files(tmp_path / name, {"tool": text})}))

    current = image("a", "one")
    assert image("b", "one") == current
    assert image("c", "two") != current
    stale = f"FROM {current}\nLABEL dataclaw.environments=base-linux-64-0000000000".encode()
    client.images.build(fileobj=io.BytesIO(stale), tag="pytest-dataclaw:stale", rm=True)
    client.images.build(fileobj=io.BytesIO(stale + b" own=1"), tag="dataclaw-test-derived", rm=True)
    run = run_dce("engines", "prune", cwd=tmp_path, env={**docker_env, "DCE_CACHE": str(tmp_path / "cache")})
    assert "Removed the image pytest-dataclaw:stale" in run.out
    assert current in docker.images.built()
    assert "pytest-dataclaw:stale" not in docker.images.built()
    assert client.images.get("dataclaw-test-derived")


def test_the_codex_program_solves_a_task_from_its_image(docker_env, tmp_path):
    need(find_spec("codex_cli_bin"), "needs the codex extra")
    with ModelServer([*SOLVE, Say("Done.")]) as model:
        args = ("--agent=codex", "--model=scripted", f"--dce-base-url={model.url}", "--dce-runtime=docker")
        run = run_trials(tmp_path, *args, env=docker_env)
    assert (run.record.solved, run.record.isolation) == (True, "docker"), run.out
