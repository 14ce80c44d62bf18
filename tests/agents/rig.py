"""Two ways to run an agent in a test: alone in a sandbox, or through pytest on a tiny task.

Both hand it an environment of the test's own making, so that only the pinned programs run and no real key is near.
"""

import socket
import socketserver
import ssl
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from urllib.parse import urlsplit

import trustme

from pytest_dataclaw.agents import Job, agent_class
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox import Toolbox
from pytest_dataclaw.toolbox.server import install_claw
from tests.model_server import Shell
from tests.support import need, run_pytest, write_files

PROGRAMS = {"codex": "codex_cli_bin", "claude-code": "claude_agent_sdk", "codebuddy": "codebuddy_agent_sdk"}
AGENTS = [*PROGRAMS, "api"]
KEY = "dummy-key-5f2c81d7"
NO_RETRIES = {"DCE_API_KEY": KEY, "DCE_REQUEST_RETRIES": "0"}
SQL = "CREATE TABLE totals AS SELECT shop, sum(amount) AS total FROM orders GROUP BY shop"
SOLVE = [
    Shell("claw describe orders"),
    Shell(f"echo '{SQL}' > solution.sql && claw run"),
    Shell("claw sql 'SELECT * FROM totals'"),
]


def sandboxed_runtime(name=None):
    need(sys.platform == "linux", "the local sandbox needs Linux")
    need(name not in PROGRAMS or find_spec(PROGRAMS[name]), f"needs the {name} extra")
    runtime = open_runtime(Settings(runtime="local"))
    need(runtime.isolation == "bubblewrap", "needs bubblewrap")
    return runtime


def work(name, url=None, *, environ=None, timeout=300, tools=(), model="scripted", **settings):
    runtime = sandboxed_runtime(name)
    environ = {"DCE_RETRY_PAUSE": "0", **({"DCE_API_KEY": KEY} if environ is None else environ)}
    agent = agent_class(name)(Settings(base_url=url, environ=environ, **settings), model)
    agent.prepare(runtime)
    with runtime.start(agent.spec(runtime)) as sandbox:
        toolbox = Toolbox(tools, sandbox, timeout)
        return agent.work(Job("Do the task.", sandbox, toolbox, install_claw(toolbox, sandbox), timeout, None))


def results(outcome):
    return [result["content"] for step in outcome.steps for result in step.get("observation", {}).get("results", [])]


def write_task(folder, engine="duckdb", sql=SQL, solution="solution.sql"):
    def orders(start):
        return "id,shop,amount\n" + "".join(f"{n},shop {n % 3},{n * 7}\n" for n in range(start, start + 9))

    files = {
        "task.md": f"---\nengine: {engine}\noutputs: [totals]\n---\nBuild totals(shop, total) from orders.\n",
        "init/orders.csv": orders(1),
        "gt/hidden/orders.csv": orders(20),
        f"gt/{solution}": sql,
    }
    write_files(folder, files)


def run_trials(folder, *args, env=None):
    """Run the tasks under `folder`/tasks, or the tiny one if there are none."""
    sandboxed_runtime()
    if not (folder / "tasks").exists():
        write_task(folder / "tasks" / "totals")
    (folder / "no-programs").mkdir(exist_ok=True)
    env = {"PATH": str(folder / "no-programs"), "DCE_API_KEY": KEY, **(env or {})}
    return run_pytest(folder, f"--dce-suite={folder / 'tasks'}", *args, env=env)


def for_every_agent(function, tmp_path_factory):
    """Call `function(name, folder)` side by side, for runs that mostly wait."""
    folders = [tmp_path_factory.mktemp(name) for name in AGENTS]
    for name in AGENTS:
        sandboxed_runtime(name)
    with ThreadPoolExecutor(len(AGENTS)) as pool:
        return dict(zip(AGENTS, pool.map(function, AGENTS, folders), strict=True))


def provider_certificate(*hosts, folder):
    """A server's TLS context for these names, and the file of the authority that signed it."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*hosts).configure_cert(context)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    return context, str(folder / "authority.pem")


@contextmanager
def office_proxy(ports):
    """The proxy of a company's network, which reaches loopback alone. Yields its port and its log.

    `ports` are those that it allows, or a dict from the port that is asked for to the one that it leads to.
    """
    heads = []

    def copy(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            head = b"".join(iter(self.rfile.readline, b"\r\n"))
            heads.append(head.decode())
            method, target, _ = heads[-1].split(" ", 2)
            port = urlsplit(f"//{target}" if method == "CONNECT" else target).port
            if port not in ports:
                return self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")
            with socket.create_connection(("127.0.0.1", ports[port] if isinstance(ports, dict) else port)) as server:
                if method == "CONNECT":
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    server.sendall(head + b"\r\n")
                threading.Thread(target=copy, args=(self.connection, server), daemon=True).start()
                return copy(server, self.connection)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy.server_address[1], heads
        finally:
            proxy.shutdown()
