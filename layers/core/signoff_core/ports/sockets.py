"""A deadline for a whole exchange over a socket."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def hanging_up_after(seconds: float, connection: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte, so a peer that trickles could hold it for ever."""
    # TLS takes the socket over, and the copy still reaches the same connection.
    with connection.dup() as copy:
        timer = threading.Timer(seconds, _hang_up, [copy])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
