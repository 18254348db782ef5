"""One call to a checked address, with a deadline for the whole exchange and no redirects."""

import socket
import ssl
from collections.abc import Mapping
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


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """With lower-case names."""
    body: bytes


def send(url: str, secret: str, event: PublicEvent, allow_private: bool) -> Answer:
    body = exact.dumps(event)
    answer = request("POST", url, body, _signed(secret, event.id, body), allow_private)
    if isinstance(answer, Message):
        return Answer(None, answer)
    return Answer(answer.status, None if 200 <= answer.status < 300 else msg("webhook.answered", status=answer.status))


def request(
    method: str, url: str, body: bytes, headers: Mapping[str, str], allow_private: bool, reply_bytes: int = 0
) -> Response | Message:
    """Return the answer, with at most `reply_bytes` of its body, or the reason why there was none."""
    target = addresses.parse(url)
    try:
        with _connect(addresses.checked(target, allow_private), target.port) as plain, ExitStack() as stack:
            plain.settimeout(None)
            stack.enter_context(hanging_up_after(ANSWER_SECONDS, plain))
            client = stack.enter_context(closing(HTTPConnection(target.host, target.port)))
            client.sock = _tls().wrap_socket(plain, server_hostname=target.host) if target.secure else plain
            client.request(method, target.path, body, {"Host": target.authority, "User-Agent": "Signoff", **headers})
            answer = stack.enter_context(client.getresponse())
            named = {name.lower(): value for name, value in answer.getheaders()}
            return Response(answer.status, named, answer.read(reply_bytes))
    except (OSError, HTTPException, InvalidArgument) as error:
        return _failure(error)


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


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
