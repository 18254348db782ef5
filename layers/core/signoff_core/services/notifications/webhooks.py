"""Managing webhooks, and reading and replaying their deliveries."""

import base64
import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.engine.events import ANNOUNCED_TYPES
from signoff_core.model.errors import InvalidArgument, NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of, page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command, repeatable
from signoff_core.services.notifications import addresses, deliveries
from signoff_core.services.notifications.repository import (
    DELIVERIES,
    WEBHOOKS,
    Delivery,
    Webhook,
    all_webhooks,
    matches,
    remove_webhook,
    save_webhook,
)
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.common import Empty, Page, PageQuery
from signoff_core.wire.events import (
    DeliveryQuery,
    DeliveryView,
    WebhookRequest,
    WebhookResult,
    WebhookView,
)

MOST_WEBHOOKS = 100


def create(call: Call, request: WebhookRequest) -> WebhookResult:
    session = call.session
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    webhook = Webhook(
        ordered_id(session.now), request.url, secret, session.now, tuple(request.types), tuple(request.definitions)
    )
    view, replayed = _create(call, webhook.sealed(session))
    return WebhookResult(view, replayed, UNSET if replayed else secret)


@command("webhook.create")
def _create(call: Call, webhook: Webhook) -> WebhookView:
    session = call.session
    _check_types(webhook.types)
    target = addresses.parse(webhook.url)
    if not session.runtime.config.allow_private_webhooks:
        # A name may not exist yet, and every delivery checks it again.
        with suppress(OSError):
            addresses.checked(target, allow_private=False)
    if len(all_webhooks(session)) >= MOST_WEBHOOKS:
        raise StateConflict(msg("webhook.too_many", most=MOST_WEBHOOKS))
    save_webhook(session, webhook)
    audit.record(call, "webhook", "create", f"webhook/{webhook.id}", host=target.host)
    return _view(webhook)


@repeatable
def seal_stored(session: Session) -> None:
    """Encrypt the secrets that an earlier release stored as they are."""
    stored = all_webhooks(session)
    if (sealed := {key: webhook.sealed(session) for key, webhook in stored.items()}) != stored:
        WEBHOOKS.save(session, sealed)


def read(call: Call, webhook_id: str) -> WebhookView:
    return _view(_existing(call, webhook_id))


def listed(call: Call, query: PageQuery) -> Page[WebhookView]:
    return page_of({key: _view(webhook) for key, webhook in all_webhooks(call.session).items()}, query)


@command("webhook.{action}", "{webhook_id}")
def switch(call: Call, webhook_id: str, action: Literal["enable", "disable"]) -> WebhookView:
    webhook, enabled = _existing(call, webhook_id), action == "enable"
    require_match(call, _view(webhook))
    if enabled != (webhook.disabled_reason is None):
        webhook = webhook.disabled(None if enabled else msg("webhook.switched_off"))
        save_webhook(call.session, webhook)
        audit.record(call, "webhook", action, f"webhook/{webhook_id}", host=webhook.host)
    return _view(webhook)


@command("webhook.delete", "{webhook_id}")
def delete(call: Call, webhook_id: str) -> Empty:
    require_match(call, _view(webhook := _existing(call, webhook_id)))
    remove_webhook(call.session, webhook_id)
    audit.record(call, "webhook", "delete", f"webhook/{webhook_id}", host=webhook.host)
    return Empty()


def delivery_log(call: Call, webhook_id: str, query: DeliveryQuery) -> Page[DeliveryView]:
    span = DELIVERIES.span(_existing(call, webhook_id).id)
    return page_of_span(call.session, span, query, _delivery_view, lambda each: query.state in (UNSET, each.state))


@command("webhook.replay", "{webhook_id}/{delivery_id}")
def replay(call: Call, webhook_id: str, delivery_id: str) -> DeliveryView:
    webhook, delivery = _existing(call, webhook_id), DELIVERIES.get(call.session, webhook_id, delivery_id)
    if delivery is None:
        raise NotFound(msg("webhook.no_delivery", id=delivery_id))
    if webhook.disabled_reason is not None:
        raise StateConflict(msg("webhook.disabled"))
    delivery = replace(delivery, state="pending", failures=0, next_attempt_at=call.session.now)
    deliveries.advance(call.session, webhook_id, delivery)
    audit.record(call, "webhook", "replay", f"webhook/{webhook_id}", host=webhook.host, event_id=delivery.event.id)
    return _delivery_view(delivery)


def _check_types(patterns: Sequence[str]) -> None:
    known = sorted(ANNOUNCED_TYPES)
    for pattern in patterns:
        if not any(matches(pattern, event_type) for event_type in known):
            raise InvalidArgument(msg("webhook.unknown_event", pattern=pattern, known=", ".join(known)), field="types")


def _existing(call: Call, webhook_id: str) -> Webhook:
    webhook = all_webhooks(call.session).get(webhook_id)
    if webhook is None:
        raise NotFound(msg("common.gone", kind="webhook", id=webhook_id))
    return webhook


def _view(webhook: Webhook) -> WebhookView:
    return WebhookView(
        id=webhook.id,
        url=webhook.url,
        types=list(webhook.types),
        definitions=list(webhook.definitions),
        enabled=webhook.disabled_reason is None,
        disabled_reason=webhook.disabled_reason,
        disabled_message_id=webhook.disabled_message_id,
        created_at=to_datetime(webhook.created_at),
    )


def _delivery_view(delivery: Delivery) -> DeliveryView:
    return DeliveryView(
        id=deliveries.delivery_id(delivery.event),
        event=delivery.event,
        state=delivery.state,
        attempts=[each.view() for each in delivery.attempts],
        next_attempt_at=None if delivery.next_attempt_at is None else to_datetime(delivery.next_attempt_at),
    )
