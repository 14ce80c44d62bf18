"""The network as the user set it up: addresses, the allowed hosts, and this machine's own proxy and authorities."""

from __future__ import annotations

import ipaddress
import os
import re
import ssl
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings

PORTS = {"http": 80, "https": 443}
CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
CANNOT_CONNECT = "cannot connect to"


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> Address:
        """Raises `ValueError` unless `url` is an http or https URL with a host."""
        parts = urlsplit(url)
        if parts.scheme not in PORTS or not parts.hostname:
            raise ValueError("not an http or https URL")
        return cls(parts.hostname.rstrip("."), parts.port or PORTS[parts.scheme])

    @property
    def loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def checked_url(url: str, source: str) -> str:
    try:
        Address.of(url)
    except ValueError:
        raise SetupError(f"{source} is not a URL: write it like https://gateway.example.com/v1") from None
    return url.rstrip("/")


def allowed_addresses(settings: Settings) -> set[Address]:
    """A host without a port stands for ports 80 and 443."""
    found: set[Address] = set()
    for entry in settings.allow_hosts:
        try:
            if "*" in entry:
                raise ValueError(entry)
            found |= {Address.of(entry if "://" in entry else f"{scheme}://{entry}") for scheme in PORTS}
        except ValueError:
            raise SetupError(f"--dce-allow-host={entry}: write HOST or HOST:PORT, once for each host") from None
    return found


def outer_proxy(environ: Mapping[str, str], scheme: str, address: Address) -> str | None:
    """The proxy through which this machine itself reaches `address`, if any."""

    def setting(name: str) -> str:
        return environ.get(name) or environ.get(name.upper(), "")

    url = setting(f"{scheme}_proxy")
    bypass = urllib.request.proxy_bypass_environment  # type: ignore[attr-defined]
    if not url or address.loopback or bypass(str(address), {"no": setting("no_proxy")}):
        return None
    url = url if "://" in url else f"http://{url}"
    if not url.startswith("http://"):
        raise SetupError(f"{scheme.upper()}_PROXY must be an http:// proxy; unset it, or list the host in NO_PROXY")
    return checked_url(url, f"{scheme.upper()}_PROXY")


def authorities(environ: Mapping[str, str]) -> str:
    """The certificate authorities that this machine trusts, as PEM. Only SSL_CERT_FILE replaces the system's."""
    import certifi

    named = [_certificates(name, environ[name]) for name in CERTIFICATE_VARIABLES if environ.get(name)]
    if not environ.get("SSL_CERT_FILE"):
        system = Path(ssl.get_default_verify_paths().openssl_cafile)
        named.append(_pem_blocks(system if system.is_file() else Path(certifi.where())))
    for folder in filter(None, environ.get("SSL_CERT_DIR", "").split(os.pathsep)):
        named += [_pem_blocks(file) for file in sorted(Path(folder).glob("*.[0-9]")) if file.is_file()]
    return "".join(dict.fromkeys(block for blocks in named for block in blocks))


def tls_context(environ: Mapping[str, str]) -> ssl.SSLContext:
    """For connections from the host. Unless SSL_CERT_FILE is set, macOS's keychain counts too."""
    import truststore

    context = (ssl.SSLContext if environ.get("SSL_CERT_FILE") else truststore.SSLContext)(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=authorities(environ))
    return context


def http_options(environ: Mapping[str, str], url: str) -> dict[str, Any]:
    """What an httpx client or transport needs to reach this URL from the host."""
    proxy = outer_proxy(environ, url.partition(":")[0].lower(), Address.of(url))
    return {"proxy": proxy, "verify": tls_context(environ)}


def connection_error(host: str, error: Exception) -> str:
    """Why an httpx request got no response. The text has `CANNOT_CONNECT` if the server was never reached."""
    import httpx2

    cause: BaseException = error
    while deeper := cause.__cause__ or cause.__context__:
        cause = deeper.exceptions[0] if isinstance(deeper, ExceptionGroup) else deeper
        if isinstance(cause, OSError) and cause.errno:
            break
    detail = os.strerror(cause.errno) if isinstance(cause, ConnectionError) and cause.errno else str(error)
    if isinstance(error, httpx2.ProxyError):
        detail = f"this machine's HTTPS_PROXY answered {detail}"
    unreached = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
    return f"{CANNOT_CONNECT if unreached else 'no whole answer from'} {host}: {detail or type(error).__name__}"


def _certificates(variable: str, name: str) -> list[str]:
    if not Path(name).is_file():
        raise SetupError(f"{variable} names {name}, which is not a file: correct it or unset it")
    try:
        blocks = _pem_blocks(Path(name))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata="".join(blocks))
    except (OSError, ValueError) as error:
        cause = "cannot be read" if isinstance(error, PermissionError) else "holds no valid certificate in PEM form"
        raise SetupError(f"{variable} names {name}, which {cause}: correct it or unset it") from None
    return blocks


def _pem_blocks(file: Path) -> list[str]:
    blocks = re.findall(r"-----BEGIN [A-Z ]*CERTIFICATE-----[\w\s+/=]*-----END [A-Z ]+-----", file.read_text("latin-1"))
    return [f"{block}\n" for block in blocks]


def check_network(settings: Settings, model_url: str | None) -> None:
    """Raise now the `SetupError` that a trial would meet later."""
    authorities(settings.environ)
    for address in allowed_addresses(settings) | ({Address.of(model_url)} if model_url else set()):
        for scheme in PORTS:
            outer_proxy(settings.environ, scheme, address)
