"""Where a webhook may point."""

import re
import socket
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

_PORTS = {"http": 80, "https": 443}


class Target(NamedTuple):
    secure: bool
    host: str
    port: int
    authority: str
    path: str


def parse(url: str) -> Target:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise InvalidArgument(msg("webhook.url_unreadable", text=str(error)), field="url") from None
    if parts.scheme not in _PORTS or not host or port == 0 or not re.fullmatch(r"[!-\[\]-~]+", url):
        raise InvalidArgument(msg("webhook.url_invalid"), field="url")
    if "@" in parts.netloc:
        raise InvalidArgument(msg("webhook.url_password"), field="url")
    path = urlunsplit(("", "", "", parts.query, ""))
    return Target(parts.scheme == "https", host, port or _PORTS[parts.scheme], parts.netloc, (parts.path or "/") + path)


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def checked(target: Target, allow_private: bool) -> list[str]:
    """Connect to these, never to the name, whose answer may change. Raises `OSError` if it does not resolve."""
    addresses = resolve(target.host, target.port)
    if not allow_private and not all(map(_public, addresses)):
        raise InvalidArgument(msg("webhook.url_private", host=target.host), field="url")
    return addresses


def _public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if inner := address.ipv4_mapped or address.sixtofour:
            return _public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
