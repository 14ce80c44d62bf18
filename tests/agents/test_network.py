"""The allow-list, between servers that the tests start. Names under .test lead nowhere but through their own proxy."""

import base64
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest
import trustme

from tests.agents.rig import AGENTS, KEY, results, work
from tests.model_server import ModelServer, Shell

FETCH = """python -c '
import sys, urllib.request
for url in sys.argv[1:]:
    try: print(urllib.request.urlopen(url).read().decode().strip())
    except OSError as error: print(error)
' """


@contextmanager
def office_proxy(ports):
    """The proxy of a company's network, which would reach any of `ports` on loopback. Yields its port and its log."""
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
            with socket.create_connection(("127.0.0.1", port)) as server:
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


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("allowed.test", "other.test", "127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(path := tmp_path_factory.mktemp("tls") / "authority.pem")
    return context, {"SSL_CERT_FILE": str(path), "DCE_API_KEY": KEY}


@pytest.mark.parametrize("name", AGENTS)
def test_over_https_the_allowed_server_answers_and_the_other_is_refused(name, tls):
    context, environ = tls
    with (
        ModelServer([], context) as allowed,
        ModelServer([], context) as other,
        office_proxy({allowed.port, other.port}) as (port, heads),
    ):
        good, bad = f"allowed.test:{allowed.port}", f"other.test:{other.port}"
        allowed.script = [Shell(f"{FETCH} https://{good}/ https://{bad}/")]
        outcome = work(
            name,
            f"https://{good}/v1",
            environ={**environ, "HTTPS_PROXY": f"http://ann:p%40ss@127.0.0.1:{port}"},
            allow_hosts=(good,) if name == "api" else (),
        )
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert f"hello from port {allowed.port}" in results(outcome)[0]
    assert "403 Forbidden" in results(outcome)[0]
    assert outcome.refused_hosts == [bad]
    assert {head.split()[1] for head in heads} == {good}
    assert all(base64.b64encode(b"ann:p@ss").decode() in head for head in heads)
    assert {request.key for request in allowed.requests} == {KEY}


@pytest.mark.parametrize("name", ["codex", "api"])
def test_a_model_with_an_unknown_certificate_gets_no_key_and_gives_no_score(name, tls):
    with ModelServer([], tls[0]) as model:
        outcome = work(name, model.url)
    assert outcome.fault.retry
    assert model.requests == []


def test_allowed_ports_of_the_hosts_loopback_answer_and_others_do_not(tls):
    context, environ = tls
    with ModelServer([]) as plain, ModelServer([], context) as secure, ModelServer([]) as other:
        outcome = work(
            "command",
            environ=environ,
            agent_cmd=f"{FETCH} {plain.url} {secure.url} {other.url}; no_proxy='*' {FETCH} {other.url}",
            allow_hosts=(f"127.0.0.1:{plain.port}", f"127.0.0.1:{secure.port}"),
        )
    lines = outcome.log.decode().splitlines()
    assert lines[:3] == [f"hello from port {plain.port}", f"hello from port {secure.port}", "HTTP Error 403: Forbidden"]
    assert "Connection refused" in lines[3]
    assert outcome.refused_hosts == [f"127.0.0.1:{other.port}"]


def test_plain_http_to_the_model_goes_through_the_hosts_proxy():
    with ModelServer([Shell("true")]) as model, office_proxy({model.port}) as (port, heads):
        environ = {"http_proxy": f"127.0.0.1:{port}", "DCE_API_KEY": KEY}
        outcome = work("codex", f"http://allowed.test:{model.port}/v1", environ=environ)
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert [head.split()[1] for head in heads] == [f"http://allowed.test:{model.port}/v1/responses"] * 2


def test_a_refusal_by_the_hosts_proxy_is_named():
    with office_proxy(set()) as (port, _):
        environ = {"HTTPS_PROXY": f"http://127.0.0.1:{port}", "DCE_API_KEY": KEY}
        outcome = work("claude-code", "https://allowed.test/v1", environ=environ)
    assert "HTTPS_PROXY answered 403" in outcome.fault.reason
