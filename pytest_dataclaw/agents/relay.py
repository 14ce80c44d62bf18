"""A relay between a program and its model, for programs that do not repeat a request after every 429.

The program speaks plain HTTP to a port inside its sandbox. The relay sends each request on through the sandbox's own
proxy, to the model's host alone. It repeats a request that fails before its answer begins, and counts tokens.
"""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Self
from urllib.parse import urlsplit

import httpx2

from pytest_dataclaw.agents.faults import ModelError, rule_for
from pytest_dataclaw.agents.retries import Retries, http_error
from pytest_dataclaw.agents.transcript import read_object, read_usage
from pytest_dataclaw.sandbox.egress.network import connection_error, tls_context
from pytest_dataclaw.sandbox.egress.proxy import Network
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.clock import Clock

MAX_REQUEST_BYTES = 256 << 20
_ONE_HOP = ("host", "connection", "keep-alive", "content-length", "transfer-encoding", "accept-encoding", "expect")


class Relay:
    def __init__(self, network: Network, settings: Settings, model_url: str, clock: Clock) -> None:
        self.error: ModelError | None = None
        """The failure of the latest request, after its retries."""
        self.refused_over_budget = False
        self._network, self._settings, self._clock = network, settings, clock
        self._tokens = 0
        self._lock = threading.Lock()
        self._closed = threading.Event()
        verify = tls_context(settings.environ)
        self._http = httpx2.Client(proxy=network.proxy_on_host(), verify=verify, timeout=None, trust_env=False)
        url = urlsplit(model_url)
        login, at, host = url.netloc.rpartition("@")
        self._origin = f"{url.scheme}://{host}"
        self.url = url._replace(scheme="http", netloc=f"{login}{at}{network.offer(self._serve)}").geturl()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._network.cut_off_model()
        self._http.close()

    def _serve(self, client: socket.socket) -> None:
        # The client raises RuntimeError for a request that comes after it was closed.
        with client, suppress(OSError, RuntimeError, httpx2.HTTPError, httpx2.InvalidURL):
            _Handler(client, ("", 0), self)  # type: ignore[arg-type]

    def pass_on(self, caller: "_Handler", body: bytes) -> None:
        budget = self._settings.trial_tokens
        if budget and self._tokens >= budget:
            self.refused_over_budget = True
            return caller.answer(400, '{"error": {"message": "The trial has used its tokens."}}')
        headers = [(name, value) for name, value in caller.headers.items() if name.lower() not in _ONE_HOP]
        headers.append(("Accept-Encoding", "identity"))
        request = httpx2.Request(caller.command, self._origin + caller.path, headers=headers, content=body)
        # Once the relay has given up, a program's own retries get one try each, or the two would multiply.
        gave_up = self.error and rule_for(self.error).action == "retry"
        retries = None if gave_up else Retries(self._settings, self._clock)
        while isinstance(sent := self._send(request), ModelError):
            pause = retries.pause_after(sent) if retries and not self._network.traffic.is_cut_off else None
            if pause is None or self._closed.wait(pause):
                self.error = sent
                return caller.answer(sent.status or 502, sent.message)
        self.error = None
        try:
            self._stream(sent, caller)
        finally:
            sent.close()

    def _send(self, request: httpx2.Request) -> httpx2.Response | ModelError:
        try:
            response = self._http.send(request, stream=True)
            if response.is_success:
                return response
            response.read()
            error = http_error(response.status_code, response.headers, response.text)
        except httpx2.HTTPError as lost:
            error = ModelError(None, connection_error(request.url.host, lost))
        return ModelError(None, self._network.model_error) if self._network.model_error else error

    def _stream(self, response: httpx2.Response, caller: "_Handler") -> None:
        """An answer that breaks off reaches the program without its last chunk, so the program sees that too."""
        caller.send_response_only(response.status_code)
        for name, value in response.headers.multi_items():
            if name not in (*_ONE_HOP, "content-encoding"):
                caller.send_header(name, value)
        caller.send_header("Transfer-Encoding", "chunked")
        caller.end_headers()
        rest, counted = b"", 0
        for data in response.iter_bytes():
            *lines, rest = (rest + data).split(b"\n")
            total = max([counted, *map(_tokens_in, lines)])
            with self._lock:
                self._tokens += total - counted
            counted = total
            caller.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        caller.wfile.write(b"0\r\n\r\n")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Relay  # type: ignore[assignment]

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if "Transfer-Encoding" in self.headers or not length.isdecimal():
            self.send_error(411)
        elif not self.path.startswith("/") or float(length) > MAX_REQUEST_BYTES:
            self.send_error(400)
        else:
            self.server.pass_on(self, self.rfile.read(int(length)))

    do_GET = do_POST

    def answer(self, status: int, text: str) -> None:
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: object) -> None:
        """The base class writes each error to the terminal."""


def _tokens_in(line: bytes) -> int:
    """The tokens that one event of a Responses or Chat Completions stream reports for its whole answer."""
    event = (read_object(line.removeprefix(b"data:")) if b'"usage"' in line else None) or {}
    holder = event["response"] if isinstance(event.get("response"), dict) else event
    return read_usage(holder.get("usage")).total or 0
