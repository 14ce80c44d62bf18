"""The network as the user set it up: addresses, the allowed hosts, and this machine's own proxy and authorities."""

from __future__ import annotations

import ipaddress
import ssl
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings

PORTS = {"http": 80, "https": 443}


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


def certificate_file(environ: Mapping[str, str]) -> Path:
    """The authorities that this machine trusts."""
    if named := environ.get("SSL_CERT_FILE"):
        if not Path(named).is_file():
            raise SetupError(f"SSL_CERT_FILE names {named}, which is not a file: correct it or unset it")
        return Path(named)
    if (system := Path(ssl.get_default_verify_paths().openssl_cafile)).is_file():
        return system
    import certifi

    return Path(certifi.where())


def check_network(settings: Settings, model_url: str | None) -> None:
    """Raise now the `SetupError` that a trial would meet later."""
    certificate_file(settings.environ)
    for address in allowed_addresses(settings) | ({Address.of(model_url)} if model_url else set()):
        for scheme in PORTS:
            outer_proxy(settings.environ, scheme, address)
