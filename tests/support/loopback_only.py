"""A pytest plugin: a test fails if its own process tries to connect to another machine."""

import socket
from ipaddress import ip_address

import pytest

refused = []


def _is_loopback(host):
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _guarded(connect):
    def guarded(self, address):
        if self.family != socket.AF_UNIX and not _is_loopback(address[0]):
            refused.append(address)
            raise ConnectionRefusedError(f"Tests connect only to loopback, not to {address[0]}")
        return connect(self, address)

    return guarded


def pytest_configure():
    socket.socket.connect = _guarded(socket.socket.connect)
    socket.socket.connect_ex = _guarded(socket.socket.connect_ex)


@pytest.fixture(autouse=True)
def _no_connection_was_refused():
    """The product takes a refusal as a receiver being down, so the error alone would go unnoticed."""
    yield
    tried, refused[:] = sorted(set(refused)), []
    assert tried == [], "The test tried to connect to another machine"
