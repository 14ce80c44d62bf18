"""What every runtime's sandboxes must do alike."""

import hashlib
import random
import socket

import pytest

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox import SandboxError, Spec
from tests.support import write_files

ECHO_SERVER = """
import socket, sys
server = socket.create_server(("127.0.0.1", int(sys.argv[1])))
print("ready", flush=True)
connection, _ = server.accept()
connection.sendall(connection.makefile("rb").read().upper())
"""
CLIENT = """
import socket, sys
connection = socket.create_connection(("127.0.0.1", int(sys.argv[1])), 60)
print(connection.makefile().read())
"""
SLEEPERS = "grep -lx sleep /proc/[0-9]*/comm | wc -l"


@pytest.fixture(scope="module", params=["local", "docker"])
def each(request):
    return request.getfixturevalue("runtime" if request.param == "local" else "docker")


@pytest.fixture(scope="module")
def running(each):
    with each.start(Spec("test", memory_mb=300, disk_mb=64, processes=40)) as sandbox:
        yield sandbox


@pytest.fixture
def box(running):
    yield running
    running.stop_processes()
    running.remove(running.workspace, running.scratch)


def sh(sandbox, script, **options):
    return sandbox.run(["sh", "-c", script], **{"timeout": 120, **options})


def python(sandbox, code, *args):
    return sandbox.run([sandbox.python, "-c", code, *map(str, args)], timeout=120)


def test_a_program_gets_its_input_and_gives_its_streams_and_code(box):
    done = sh(box, 'cat; echo "$WORD $PWD"; echo bad >&2; exit 3', stdin=b"\xff\0in ", env={"WORD": "词"})
    assert (done.code, done.stdout, done.stderr) == (3, b"\xff\0in " + f"词 {box.workspace}\n".encode(), b"bad\n")
    assert box.run(["no-such-program"]).code == 127


def test_the_user_environment_and_python_are_the_same_everywhere(box):
    assert sh(box, "id -u; id -un; uname -n").stdout.split() == [b"1000", b"sandbox", b"sandbox"]
    names = {line.partition(b"=")[0] for line in box.run(["env"]).stdout.splitlines()}
    assert names == {b"PATH", b"HOME", b"TMPDIR", b"USER", b"LANG", b"TZ"}
    assert b"CapEff:\t0000000000000000" in (status := sh(box, "cat /proc/self/status").stdout)
    assert b"NoNewPrivs:\t1" in status
    code = "import duckdb, pandas, pyarrow, socket; print(socket.gethostbyname('sandbox'))"
    assert box.run(["python", "-c", code]).stdout == b"127.0.0.1\n"


def test_bytecode_is_used_and_not_compiled_at_each_start(box):
    log = box.run([box.python, "-v", "-c", "import json"]).stderr
    assert b"decoder.cpython-311.pyc matches" in log


def test_files_are_copied_in_and_out_unchanged(box):
    big = random.Random(0).randbytes(20 << 20)
    files = {"big.bin": big, "a b/数据.csv": b"x\r\n", "empty": b"", "run": b"#!/bin/sh\necho ran\n"}
    box.put(box.workspace, files)
    assert sh(box, "./run; sha256sum <big.bin").stdout.split()[:2] == [b"ran", hashlib.sha256(big).hexdigest().encode()]
    assert box.get(box.workspace) == files
    box.remove(box.workspace)
    assert box.get(box.workspace) == {}


def test_one_file_is_read_and_anything_else_gives_no_bytes(box):
    box.put(box.workspace, {"file": b"content"})
    assert box.run(["mkfifo", "pipe"]).code == 0
    found = [box.read(f"{box.workspace}/{name}") for name in ("file", "pipe", "absent", ".")]
    assert found == [b"content", b"", b"", b""]


def test_links_out_of_the_folder_and_fifos_are_not_followed(box):
    box.put(box.scratch, {"other": b"untouched"})
    made = sh(
        box, f"echo a >real; ln -s real near; ln -s {box.scratch}/other far; ln -s {box.scratch} dir; mkfifo pipe"
    )
    assert made.code == 0
    assert box.get(box.workspace) == {"real": b"a\n", "near": b"a\n"}
    box.put(box.workspace, {"far": b"new", "pipe": b"new"})
    box.remove(box.workspace)
    assert box.get(box.scratch) == {"other": b"untouched"}


def test_the_host_reaches_a_port_inside(box):
    port = box.free_port()
    assert box.spawn([box.python, "-c", ECHO_SERVER, str(port)]).read(120).startswith(b"ready")
    with socket.create_connection(("127.0.0.1", box.connect(port)), 120) as connection:
        connection.sendall(b"hello")
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile("rb").read() == b"HELLO"


def test_there_is_no_network_but_the_ports_that_the_host_opens(box):
    assert python(box, CLIENT, box.listen(lambda connection: connection.sendall(b"hi"))).stdout == b"hi\n"
    with socket.create_server(("127.0.0.1", 0)) as ours:
        assert b"ConnectionRefusedError" in python(box, CLIENT, ours.getsockname()[1]).stderr
    routes = sh(box, "cat /proc/net/route")
    assert routes.code == 0
    assert routes.stdout.splitlines()[1:] == []


def test_host_files_are_out_of_reach_and_the_system_is_read_only(box, tmp_path):
    write_files(tmp_path, {"canary": "CANARY"})
    for path in (tmp_path / "canary", __file__):
        assert b"No such file" in box.run(["cat", str(path)]).stderr
    for folder in ("", "/usr", "/etc", box.prefix("base")):
        assert box.run(["touch", f"{folder}/new"]).code


def test_a_mount_is_read_only_and_shows_no_answers_records_or_keys(each, tmp_path):
    secrets = ["t/gt/solution.sql", "t/task.md", ".env", ".git/config", "old/r1/score.json", "old/r1/.dce-trial"]
    secrets += ["mine/rows.csv", "experiment_report_1.json", "experiment_plan_1.json"]
    mount = write_files(tmp_path / "a project, v2:x", {"agent.py": "visible", **dict.fromkeys(secrets, "CANARY")})
    single = write_files(tmp_path, {"notes.txt": "visible", "beside.txt": "CANARY"}) / "notes.txt"
    (mount / "link").symlink_to(tmp_path / "beside.txt")
    (mount / "agent.py").chmod(0o666)
    each.hidden.add([mount / "mine"])
    with each.start(Spec("test", mounts=(mount, single))) as sandbox:
        everything = sandbox.run(["grep", "-Rsh", "", str(tmp_path)], timeout=120).stdout
        assert everything == b"visible\nvisible\n"
        assert b"Read-only" in sandbox.run(["touch", str(mount / "agent.py")]).stderr
    with pytest.raises(SetupError, match="holds answers"):
        each.start(Spec("test", mounts=(mount / "t" / "gt",)))


def test_a_tasks_data_is_readable_without_its_answers_and_survives_a_wipe(each, tmp_path):
    write_files(tmp_path, {"task/data/rows.csv": "rows", "task/answer": "CANARY"})
    each.hidden.add([tmp_path / "task"])
    with each.start(Spec("test", data=(tmp_path / "task/data/rows.csv",))) as sandbox:
        sandbox.put(sandbox.temporary, {"litter/a": b"litter"})
        sandbox.remove(sandbox.temporary)
        assert sandbox.run(["grep", "-Rsh", "", str(tmp_path), sandbox.temporary]).stdout in (b"rows\n", b"rows\n" * 2)


def test_a_program_folder_is_seen_at_its_prefix_less_what_is_hidden(each, tmp_path):
    folder = write_files(tmp_path, {"bin/tool": "#!/bin/sh\necho one\n", "out/score.json": "CANARY"})
    (folder / "bin/tool").chmod(0o700)
    each.hidden.add([folder / "out"])
    with each.start(Spec("test", programs={"tool": folder})) as sandbox:
        assert sandbox.run([f"{sandbox.prefix('tool')}/bin/tool"]).stdout == b"one\n"
        assert sandbox.run(["grep", "-r", "CANARY", sandbox.prefix("tool")]).code == 1


def test_a_process_over_the_memory_limit_is_stopped_and_told_why(box):
    done = python(box, "import time; held = b'x' * (400 << 20); time.sleep(100)")
    assert (done.code, done.timed_out) == (-9, False)
    assert b"the memory limit is 300 MB" in done.stderr
    assert sh(box, "echo alive").stdout == b"alive\n"


def test_too_many_processes_are_stopped(box):
    done = sh(box, "for i in $(seq 60); do sleep 100 & done; wait")
    assert b"more than 40 processes" in done.stderr
    assert sh(box, SLEEPERS).stdout == b"0\n"


def test_a_folder_holds_no_more_than_its_limit(box):
    assert b"No space left" in sh(box, "head -c 70000000 /dev/zero >full").stderr


def test_descendants_are_stopped_even_in_a_session_of_their_own(box):
    kept = box.spawn(["cat"])
    sh(box, "setsid sleep 1000 & while ! grep -qx sleep /proc/$!/comm; do :; done")
    assert sh(box, "tail -f /dev/null", timeout=0.2).timed_out
    assert sh(box, SLEEPERS).stdout == b"1\n"
    box.stop_processes(keep=[kept.pid])
    assert sh(box, SLEEPERS).stdout == b"0\n"
    assert kept.wait(0) is None


def test_a_killed_sandbox_says_so(each):
    sandbox = each.start(Spec("test"))
    process = sandbox.spawn(["sleep", "1000"])
    sandbox.kill()
    assert process.wait(120) == -9
    assert not sandbox.alive
    with pytest.raises(SandboxError, match="has ended"):
        sandbox.run(["true"])


def test_a_python_without_memfd_create_starts_a_sandbox(runtime, monkeypatch):
    """conda-forge builds Python against an old C library."""
    monkeypatch.delattr("os.memfd_create", raising=False)
    with runtime.start(Spec("test")) as sandbox:
        assert b"localhost" in sandbox.run(["cat", "/etc/hosts"]).stdout
