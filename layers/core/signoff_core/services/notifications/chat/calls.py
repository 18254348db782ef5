"""Calling a chat service, and waiting when it asks us to."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec

from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message
from signoff_core.model.times import DAY, SECOND
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.common.runner import repeatable
from signoff_core.services.notifications import sender
from signoff_core.services.notifications.channel import Throttled
from signoff_core.services.notifications.chat.repository import PAUSED_UNTIL
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatService

_REPLY_BYTES = 256 * 1024
_FEISHU_RATE_LIMIT = 99991400
_DEFAULT_PAUSE_SECONDS = 60
_LONGEST_PAUSE_SECONDS = 3600


def call(
    session: Session, service: ChatService, method: str, url: str, body: JsonObject | str, token: str | None = None
) -> JsonObject:
    """Send JSON, or a form if `body` is text. Return the reply's object, which is empty if it had none."""
    if (until := PAUSED_UNTIL.get(session, service) or 0) > session.now:
        raise Throttled(until)
    kind = "application/x-www-form-urlencoded" if isinstance(body, str) else "application/json; charset=utf-8"
    headers = {"Content-Type": kind} | ({"Authorization": f"Bearer {token}"} if token else {})
    content = body.encode() if isinstance(body, str) else exact.dumps(body)
    answer = sender.request(method, url, content, headers, session.runtime.config.allow_private_webhooks, _REPLY_BYTES)
    if isinstance(answer, Message):
        raise DeliveryFault(str(answer))
    reply: JsonObject = {}
    with suppress(msgspec.DecodeError):
        reply = msgspec.json.decode(answer.body, type=dict)
    if answer.status == 429 or reply.get("code") == _FEISHU_RATE_LIMIT:
        until = session.runtime.clock() + _pause_seconds(answer.headers) * SECOND
        _pause(session, service, until)
        raise Throttled(until)
    if not 200 <= answer.status < 300:
        raise DeliveryFault(f"{service} answered {answer.status} {reply.get('msg', '')}".strip())
    return reply


def _pause_seconds(headers: Mapping[str, str]) -> int:
    stated = headers.get("retry-after") or headers.get("x-ogw-ratelimit-reset") or ""
    return min(max(int(stated[:9]), 1), _LONGEST_PAUSE_SECONDS) if stated.isdecimal() else _DEFAULT_PAUSE_SECONDS


@repeatable
def _pause(session: Session, service: ChatService, until: int) -> None:
    PAUSED_UNTIL.put(session, until, service, expires=until + DAY)
