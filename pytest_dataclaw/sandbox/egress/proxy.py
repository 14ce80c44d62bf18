"""The only way out of an agent's sandbox: a proxy on the host that reaches the model and the allowed hosts.

The proxy resolves names itself, and one connection leads to one host. It never opens TLS, so it sees no key.
"""

from __future__ import annotations

import base64
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from urllib.parse import SplitResult, unquote, urlsplit

from pytest_dataclaw.sandbox import Sandbox
from pytest_dataclaw.sandbox.egress.network import (
    CERTIFICATE_VARIABLES,
    Address,
    allowed_addresses,
    authorities,
    outer_proxy,
)
from pytest_dataclaw.sandbox.egress.traffic import Traffic
from pytest_dataclaw.settings import Settings

CONNECT_SECONDS = 30
MAX_HEAD_BYTES = 65536
MAX_REFUSED_HOSTS = 50


class Network:
    """One sandbox's network. Give its processes `env`, and `model_url` in place of the URL that the user named."""

    def __init__(self, sandbox: Sandbox, settings: Settings, model_url: str | None = None) -> None:
        self.model_url = model_url
        self.model_error: str | None = None
        """Why the latest connection to the model could not be made."""
        self.traffic = Traffic()
        self._environ = settings.environ
        self._sandbox = sandbox
        self._services: dict[Address, Callable[[socket.socket], None]] = {}
        self._refused: dict[str, None] = {}
        self._model = Address.of(model_url) if model_url else None
        allowed = allowed_addresses(settings)
        self._routes = {address: address for address in allowed}
        if model_url and self._model:
            self._routes[self._model] = self._model
            if self._model.loopback:
                self.model_url = self._bring_inside(sandbox, urlsplit(model_url), self._model)

        self._port = sandbox.listen(self._serve)
        proxy = f"http://127.0.0.1:{self._port}"
        # Loopback is the sandbox's own, unless the user has allowed a port of the host's.
        direct = "" if any(address.loopback for address in allowed) else "localhost,127.0.0.1,::1"
        sandbox.put(sandbox.scratch, {"authorities.pem": authorities(settings.environ).encode()})
        proxies = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": direct}
        self.env = {
            **proxies,
            **{name.upper(): value for name, value in proxies.items()},
            **dict.fromkeys(CERTIFICATE_VARIABLES, f"{sandbox.scratch}/authorities.pem"),
        }

    @property
    def refused(self) -> list[str]:
        return list(self._refused)

    def __enter__(self) -> Network:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut_off_model()

    def cut_off_model(self) -> None:
        self.traffic.cut_off()

    def proxy_on_host(self) -> str:
        """The URL at which code on the host can use this proxy."""
        return f"http://127.0.0.1:{self._sandbox.connect(self._port)}"

    def offer(self, serve: Callable[[socket.socket], None]) -> Address:
        """An address inside the sandbox whose connections `serve` answers, whether or not they use the proxy."""
        inside = Address("127.0.0.1", self._sandbox.listen(serve))
        self._routes[inside], self._services[inside] = inside, serve
        return inside

    def _bring_inside(self, sandbox: Sandbox, url: SplitResult, model: Address) -> str:
        """Many clients skip the proxy for loopback, so a server on the host's loopback gets a port inside too."""

        def forward(client: socket.socket) -> None:
            with client, suppress(OSError), self._dial(model, model) as server:
                self._relay(client, server, model)

        inside = Address("localhost" if model.host == "localhost" else "127.0.0.1", sandbox.listen(forward))
        self._routes[inside] = model
        login, at, _ = url.netloc.rpartition("@")
        return url._replace(netloc=f"{login}{at}{inside}").geturl()

    def _serve(self, client: socket.socket) -> None:
        with client, suppress(OSError):
            try:
                request, *headers = _read_head(client)
                method, target, version = request.split(" ")
                asked = Address.of(f"https://{target}" if method == "CONNECT" else target)
            except ValueError:
                return _answer(client, "400 Bad Request", "This is an HTTP proxy.")
            address = self._routes.get(asked)
            if address is None:
                if len(self._refused) < MAX_REFUSED_HOSTS:
                    self._refused[str(asked)[:300]] = None
                return _answer(client, "403 Forbidden", f"The sandbox may not reach {asked}.")
            if method == "CONNECT":
                return self._tunnel(client, address)
            return self._pass_on(client, address, method, urlsplit(target), version, headers)

    def _tunnel(self, client: socket.socket, address: Address) -> None:
        proxy = outer_proxy(self._environ, "https", address)
        with self._dial(address, Address.of(proxy) if proxy else address, client) as server:
            if proxy:
                server.sendall(_head(f"CONNECT {address} HTTP/1.1", f"Host: {address}", *_login(proxy)))
                status = _read_head(server)[0].partition(" ")[2]
                if not status.startswith("2"):
                    return self._unreachable(address, f"this machine's HTTPS_PROXY answered {status}", client)
            client.sendall(_head("HTTP/1.1 200 Connection established"))
            return self._relay(client, server, address)

    def _pass_on(
        self, client: socket.socket, address: Address, method: str, url: SplitResult, version: str, lines: list[str]
    ) -> None:
        fields = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        kept = [line for line in lines if not line.lower().startswith(("proxy-", "connection:", "host:"))]
        kept += [f"Host: {str(address).removesuffix(':80')}", "Connection: close"]
        path = (url.path or "/") + (f"?{url.query}" if url.query else "")
        proxy = outer_proxy(self._environ, "http", address)
        length = fields.get("content-length", "0")
        if proxy and ("transfer-encoding" in fields or not length.isdecimal()):
            return _answer(client, "411 Length Required", "Send a Content-Length.")
        with self._dial(address, Address.of(proxy) if proxy else address, client) as server:
            if not proxy:
                server.sendall(_head(f"{method} {path} {version}", *kept))
                return self._relay(client, server, address)
            # An outer proxy would take a second request to any host, so it gets this one's body and no more.
            kept = [line for line in kept if not line.lower().startswith("content-length")]
            request = f"{method} http://{address}{path} {version}"
            server.sendall(_head(request, *kept, f"Content-Length: {length}", *_login(proxy)))
            return self._relay(client, server, address, upload_bytes=int(length))

    @contextmanager
    def _dial(self, address: Address, hop: Address, client: socket.socket | None = None) -> Iterator[socket.socket]:
        try:
            if address in self._services:
                server, other_end = socket.socketpair()
                threading.Thread(target=self._services[address], args=(other_end,), daemon=True).start()
            else:
                server = socket.create_connection((hop.host, hop.port), CONNECT_SECONDS)
        except OSError as error:
            self._unreachable(address, f"{hop}: {error.strerror or error}", client)
            raise
        server.settimeout(None)
        if address == self._model:
            self.model_error = None
        with server, self.traffic.carrying(server) if address == self._model else nullcontext():
            yield server

    def _relay(
        self, client: socket.socket, server: socket.socket, to: Address, upload_bytes: int | None = None
    ) -> None:
        note = self.traffic.note_bytes if to == self._model else lambda: None
        threading.Thread(target=_copy, args=(client, server, note, upload_bytes), daemon=True).start()
        _copy(server, client, note)
        with suppress(OSError):
            client.shutdown(socket.SHUT_RD)

    def _unreachable(self, address: Address, cause: str, client: socket.socket | None) -> None:
        if address == self._model:
            self.model_error = cause
        if client:
            _answer(client, "502 Bad Gateway", f"Cannot reach {address}.")


def _copy(source: socket.socket, sink: socket.socket, note: Callable[[], None], limit: int | None = None) -> None:
    with suppress(OSError):
        while limit != 0 and (data := source.recv(min(limit or 65536, 65536))):
            note()
            sink.sendall(data)
            limit = limit and limit - len(data)
    if limit != 0:
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)


def _read_head(connection: socket.socket) -> list[str]:
    """Read byte by byte, because what follows the blank line belongs to the other side."""
    head = bytearray()
    while not head.endswith(b"\r\n\r\n"):
        byte = connection.recv(1)
        if not byte or len(head) > MAX_HEAD_BYTES:
            raise ConnectionError("no HTTP head")
        head += byte
    return [line.decode("latin-1") for line in bytes(head).splitlines() if line] or [""]


def _head(*lines: str) -> bytes:
    return "\r\n".join([*lines, "", ""]).encode("latin-1")


def _login(proxy: str) -> list[str]:
    url = urlsplit(proxy)
    if url.username is None:
        return []
    pair = f"{unquote(url.username)}:{unquote(url.password or '')}"
    return [f"Proxy-Authorization: Basic {base64.b64encode(pair.encode()).decode()}"]


def _answer(client: socket.socket, status: str, text: str) -> None:
    body = f"{text}\n".encode()
    client.sendall(_head(f"HTTP/1.1 {status}", f"Content-Length: {len(body)}", "Connection: close") + body)
