"""Where a webhook may point."""

import re
import socket
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from signoff_core.model.errors import InvalidArgument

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
        raise InvalidArgument(f"The webhook's url cannot be read: {error}") from None
    if parts.scheme not in _PORTS or not host or port == 0 or not re.fullmatch(r"[!-\[\]-~]+", url):
        raise InvalidArgument("The webhook's url must be http:// or https:// and a host, in ASCII with no spaces")
    if "@" in parts.netloc:
        raise InvalidArgument("The webhook's url cannot hold a user or password. Have the receiver check the signature")
    path = urlunsplit(("", "", "", parts.query, ""))
    return Target(parts.scheme == "https", host, port or _PORTS[parts.scheme], parts.netloc, (parts.path or "/") + path)


def resolve(host: str, port: int) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def checked(target: Target, allow_private: bool) -> list[str]:
    """Connect to these, never to the name, whose answer may change. Raises `OSError` if it does not resolve."""
    addresses = resolve(target.host, target.port)
    if not allow_private and not all(map(_public, addresses)):
        raise InvalidArgument(
            f"The webhook's host {target.host!r} has a private, loopback or link-local address. "
            "The operator can allow these with SIGNOFF_ALLOW_PRIVATE_WEBHOOKS"
        )
    return addresses


def _public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if inner := address.ipv4_mapped or address.sixtofour:
            return _public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
