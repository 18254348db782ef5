"""One signed POST to a checked address, with a deadline for the whole exchange and no redirects."""

import socket
import ssl
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import Message, msg
from signoff_core.ports.sockets import hanging_up_after
from signoff_core.services.notifications import addresses
from signoff_core.wire.events import PublicEvent

ANSWER_SECONDS = 10.0
_CONNECT_SECONDS = 4
_ADDRESSES_TRIED = 3


class Answer(NamedTuple):
    status: int | None
    error: Message | None
    """None when the receiver took the event."""


def send(url: str, secret: str, event: PublicEvent, allow_private: bool) -> Answer:
    target, body = addresses.parse(url), exact.dumps(event)
    try:
        with _connect(addresses.checked(target, allow_private), target.port) as connection:
            status = _post(connection, target, body, _signed(secret, event.id, body))
    except (OSError, HTTPException, InvalidArgument) as error:
        return Answer(None, _failure(error))
    return Answer(status, None if 200 <= status < 300 else msg("webhook.answered", status=status))


def _failure(error: Exception) -> Message:
    match error:
        case InvalidArgument():
            return error.msg
        case HTTPException():
            # Its text is whatever the peer sent, which does not belong in our log.
            return msg("webhook.no_answer")
        case ssl.SSLError():
            return msg("webhook.tls_failed", text=str(error))
    return msg("webhook.unreachable", text=str(error))


def _signed(secret: str, event_id: str, body: bytes) -> dict[str, str]:
    from standardwebhooks import Webhook

    # The receiver compares it with its own clock, so this is the real time even under a test clock.
    now = datetime.now(UTC)
    return {
        "Content-Type": "application/json",
        "User-Agent": "Signoff",
        "webhook-id": event_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(event_id, now, body.decode()),
    }


def _connect(checked: list[str], port: int) -> socket.socket:
    *first, last = checked[:_ADDRESSES_TRIED]
    for address in first:
        with suppress(OSError):
            return socket.create_connection((address, port), _CONNECT_SECONDS)
    return socket.create_connection((last, port), _CONNECT_SECONDS)


def _post(plain: socket.socket, target: addresses.Target, body: bytes, headers: dict[str, str]) -> int:
    with ExitStack() as stack:
        plain.settimeout(None)
        stack.enter_context(hanging_up_after(ANSWER_SECONDS, plain))
        client = stack.enter_context(closing(HTTPConnection(target.host, target.port)))
        client.sock = _tls().wrap_socket(plain, server_hostname=target.host) if target.secure else plain
        client.request("POST", target.path, body, {"Host": target.authority, **headers})
        return stack.enter_context(client.getresponse()).status


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
