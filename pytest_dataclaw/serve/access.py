"""Who may use the server. A trial runs its client's code, so it needs either this machine or the token."""

import secrets
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    """No name but localhost is trusted, since a name can be made to point anywhere."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def has_token(headers: Mapping[str, str], token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode("latin-1"), token.encode())


def foreign(headers: Mapping[str, str]) -> str | None:
    """Why a request that reached a loopback address is not this machine's own, if it is not.

    Any web page can make a browser send one, and a proxy can forward one. These headers give them away.
    """
    urls = {"Host": f"//{headers.get('host', '')}", "Origin": headers.get("origin", "//localhost")}
    for header, url in urls.items():
        try:
            host = urlsplit(url).hostname or ""
        except ValueError:
            host = ""
        if not is_loopback(host):
            return f"the request's {header} is not a loopback address: for such a client, give the server a token"
    return None
