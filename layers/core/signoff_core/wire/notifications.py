"""How people are told, what they were sent, and connections to chat services."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.wire.common import Editable, PageQuery, Strict
from signoff_core.wire.events import DeliveryAttemptView
from signoff_core.wire.patterns import SECRET, WEB_ADDRESS

ChatService: TypeAlias = Literal["slack", "feishu", "teams"]
ChannelName: TypeAlias = Literal["mail", "slack", "feishu", "teams"]
MessageState: TypeAlias = Literal["pending", "held", "sent", "skipped", "failed"]
CHANNEL_NAMES: tuple[ChannelName, ...] = get_args(ChannelName)
_Text: TypeAlias = Annotated[str, Meta(max_length=2000), SECRET]


class Preferences(Strict, kw_only=True):
    channels: Annotated[tuple[ChannelName, ...], Meta(max_length=len(CHANNEL_NAMES))] = CHANNEL_NAMES
    digest: bool = False
    """One message a day, at 08:00 in the person's time zone, in place of one for each event."""


class PreferencesView(Editable):
    untagged = ("available",)

    channels: tuple[ChannelName, ...]
    digest: bool
    available: list[ChannelName]
    """The channels that this installation has."""


class MessageQuery(PageQuery, kw_only=True):
    user: Annotated[str, Meta(min_length=1, max_length=128)] | UnsetType = UNSET


class MessageView(Struct):
    """A `held` message waits for the digest. A `skipped` one was no longer of use when its turn came."""

    id: str
    at: datetime
    event_type: str
    instance_id: str
    task_id: str | None
    channel: ChannelName
    state: MessageState
    attempts: list[DeliveryAttemptView]
    next_attempt_at: datetime | None


class ChatSettings(Strict, kw_only=True):
    """Slack takes `bot_token` and `signing_secret`. Feishu takes `app_id`, `app_secret`, `encrypt_key` and
    `verification_token`. `url` is the base address of their API, and for Teams the address of the webhook.
    """

    url: _Text | None = None
    bot_token: _Text | None = None
    signing_secret: _Text | None = None
    app_id: _Text | None = None
    app_secret: _Text | None = None
    encrypt_key: _Text | None = None
    verification_token: _Text | None = None


class ChatView(Editable):
    service: ChatService
    host: str | None
    """Where messages go. It is null while the service is not connected."""
    connected_at: datetime | None
    callback_path: str | None
    """Where, below the API's address, the service must send clicks."""


class ChatList(Struct):
    items: list[ChatView]


class ManifestQuery(Strict, kw_only=True):
    api_url: Annotated[str, Meta(max_length=500), WEB_ADDRESS]
    """The address at which Slack can reach this API."""


class SlackManifest(Struct):
    manifest: dict[str, Any]


class ChatTest(Strict, kw_only=True):
    user: Annotated[str, Meta(min_length=1, max_length=128)] | UnsetType = UNSET
    """By default, the caller."""
