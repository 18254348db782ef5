"""Connecting a workspace."""

from typing import get_args

import msgspec

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common import audit, sealing
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import repeatable
from signoff_core.services.notifications import addresses
from signoff_core.services.notifications.chat.repository import CONNECTIONS, Connection
from signoff_core.store.session import Session
from signoff_core.wire.common import Empty
from signoff_core.wire.notifications import ChatList, ChatService, ChatSettings, ChatView

_NEEDED: dict[ChatService, tuple[str, ...]] = {
    "slack": ("bot_token", "signing_secret"),
    "feishu": ("app_id", "app_secret", "encrypt_key", "verification_token"),
    "teams": ("url",),
}
_DEFAULT_URL = {"slack": "https://slack.com/api", "feishu": "https://open.feishu.cn"}
DECIDING: tuple[ChatService, ...] = ("slack", "feishu")
"""The services in which a person can decide."""


def connected(session: Session) -> dict[ChatService, Connection]:
    return CONNECTIONS.get(session) or {}


def takes_decisions(session: Session) -> bool:
    return not connected(session).keys().isdisjoint(DECIDING)


def settings_of(session: Session, service: ChatService) -> ChatSettings | None:
    found = connected(session).get(service)
    sealed = sealing.unseal(session, f"chat/{service}", found.sealed_settings) if found else None
    return msgspec.json.decode(sealed, type=ChatSettings) if sealed else None


def listed(session: Session) -> ChatList:
    return ChatList([get(session, service) for service in get_args(ChatService)])


def get(session: Session, service: ChatService) -> ChatView:
    return _view(session, service, connected(session).get(service))


def connect(call: Call, service: ChatService, stated: ChatSettings) -> ChatView:
    if service in DECIDING:
        # Whoever knows the secret can send a click in anyone's name.
        call.caller.require(Permission.ACT_AS)
    for field, value in msgspec.structs.asdict(stated).items():
        if value is None and field in _NEEDED[service]:
            raise InvalidArgument(msg("value.required", field=field), field=field)
        if value is not None and field not in (*_NEEDED[service], "url"):
            raise InvalidArgument(msg("chat.not_a_setting", field=field, service=service), field=field)
    settings = msgspec.structs.replace(stated, url=stated.url or _DEFAULT_URL[service])
    target = addresses.parse(settings.url or "")
    if not (target.secure or call.session.runtime.config.allow_private_webhooks):
        raise InvalidArgument(msg("chat.needs_https"), field="url")
    sealed = sealing.seal(call.session, f"chat/{service}", msgspec.json.encode(settings))
    connection = Connection(sealed, target.host, call.session.now)
    _save(call.session, call, service, connection)
    return _view(call.session, service, connection)


def disconnect(call: Call, service: ChatService) -> Empty:
    _save(call.session, call, service, None)
    return Empty()


@repeatable
def _save(session: Session, call: Call, service: ChatService, connection: Connection | None) -> None:
    if connected(session).get(service) == connection:
        return
    require_match(call, get(session, service))
    others = {name: each for name, each in connected(session).items() if name != service}
    CONNECTIONS.save(session, others | {service: connection} if connection else others)
    if connection:
        audit.record(call, "chat", "update", f"chat/{service}", host=connection.host)
    else:
        audit.record(call, "chat", "delete", f"chat/{service}")


def callback_path(session: Session, service: ChatService) -> str:
    return f"/v1/chat/{service}/callbacks/{session.namespace}"


def _view(session: Session, service: ChatService, connection: Connection | None) -> ChatView:
    path = callback_path(session, service) if service in DECIDING else None
    if connection is None:
        return ChatView(service, None, None, path)
    return ChatView(service, connection.host, to_datetime(connection.connected_at), path)
