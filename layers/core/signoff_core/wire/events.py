"""Public events, and the webhooks that receive them."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, field

from signoff_core.model import limits
from signoff_core.wire.common import Editable, Id, PageQuery, Strict

DeliveryState: TypeAlias = Literal["pending", "delivered", "failed"]
_Filter: TypeAlias = Annotated[list[Id], Meta(max_length=limits.BATCH_ITEMS)]


class PublicEvent(Struct, frozen=True, omit_defaults=True):
    """What the bus and webhooks get. It never holds request data."""

    id: str
    type: str
    seq: int
    at: datetime
    namespace_id: str
    instance_id: str
    definition: str
    definition_id: str
    business_key: str | None
    status: str
    node_id: str | None = None
    task_id: str | None = None
    hook: str | None = None


class WebhookRequest(Strict, kw_only=True):
    """`types` are names or patterns such as `task.*`; `definitions` are ids or keys. With none, all match."""

    url: Annotated[str, Meta(min_length=1, max_length=2048)]
    types: _Filter = field(default_factory=list)
    definitions: _Filter = field(default_factory=list)


class WebhookView(Editable):
    id: str
    url: str
    types: list[str]
    definitions: list[str]
    enabled: bool
    disabled_reason: str | None
    disabled_message_id: str | None
    created_at: datetime


class WebhookResult(Struct):
    webhook: WebhookView
    deduplicated: bool
    secret: str | UnsetType = UNSET
    """Only in the first reply to its creation."""


class DeliveryQuery(PageQuery, kw_only=True):
    state: DeliveryState | UnsetType = UNSET


class DeliveryAttemptView(Struct):
    at: datetime
    status: int | None
    error: str | None
    message_id: str | None = None
    message_params: dict[str, Any] | None = None


class DeliveryView(Struct):
    id: str
    event: PublicEvent
    state: DeliveryState
    attempts: list[DeliveryAttemptView]
    next_attempt_at: datetime | None


class DeliveryResult(Struct):
    delivery: DeliveryView
    deduplicated: bool
