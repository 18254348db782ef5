"""Getting one event to one webhook. Each pair has its own effects, so no subscriber waits for another."""

from collections.abc import Iterable
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model.messages import msg
from signoff_core.model.times import sortable, to_ms
from signoff_core.services.common import audit, backoff
from signoff_core.services.common.runner import repeatable
from signoff_core.services.notifications import sender
from signoff_core.services.notifications.repository import (
    DELIVERIES,
    Attempt,
    Delivery,
    Webhook,
    all_webhooks,
    save_webhook,
)
from signoff_core.store.session import Session
from signoff_core.wire.events import DeliveryState, PublicEvent

_GONE = 410
_ATTEMPTS_KEPT = 20


class Deliver(Struct, frozen=True, tag="webhook", tag_field="kind"):
    webhook_id: str
    event: PublicEvent
    turn: int = 0


def delivery_id(event: PublicEvent) -> str:
    """The id sorts by the event's time, then by its place in the request."""
    return f"{sortable(to_ms(event.at))}{event.seq:06x}{event.id[:14]}"


def fan_out(session: Session, events: Iterable[PublicEvent], webhooks: Iterable[Webhook]) -> None:
    """Dispatch an effect for each event and each webhook that wants it."""
    for event, webhook in product(events, webhooks):
        if webhook.wants(event):
            dispatch(session, Deliver(webhook.id, event))


def dispatch(session: Session, effect: Deliver, due: int | None = None) -> None:
    session.dispatch(
        f"webhook|{effect.webhook_id}|{effect.event.id}|{effect.turn}", effect, due, receiver=effect.webhook_id
    )


def advance(session: Session, webhook_id: str, delivery: Delivery) -> None:
    """Store the delivery at its next turn, with the effect for that turn if there is to be one."""
    delivery = replace(delivery, turn=delivery.turn + 1)
    DELIVERIES.save(
        session, delivery, webhook_id, delivery_id(delivery.event), expires=session.now + backoff.REMEMBERED_MS
    )
    if delivery.next_attempt_at is not None:
        dispatch(session, Deliver(webhook_id, delivery.event, delivery.turn), delivery.next_attempt_at)


def deliver(session: Session, effect: Deliver) -> None:
    webhook = all_webhooks(session).get(effect.webhook_id)
    if webhook is None or _stored(session, effect).turn != effect.turn:
        return
    if webhook.disabled_reason is None:
        secret = webhook.signing_secret(session)
        answer = sender.send(webhook.url, secret, effect.event, session.runtime.config.allow_private_webhooks)
    else:
        answer = sender.Answer(None, msg("webhook.not_sent"))
    session.reset()
    _record(session, effect, answer)


def _stored(session: Session, effect: Deliver) -> Delivery:
    return DELIVERIES.get(session, effect.webhook_id, delivery_id(effect.event)) or Delivery(effect.event)


@repeatable
def _record(session: Session, effect: Deliver, answer: sender.Answer) -> None:
    delivery, webhook = _stored(session, effect), all_webhooks(session).get(effect.webhook_id)
    # When two copies of an effect raced, the first to get here counts, unless only the second got through.
    if webhook is None or (delivery.turn != effect.turn and (answer.error or delivery.state == "delivered")):
        return
    delivery = replace(delivery, attempts=(*delivery.attempts, Attempt.of(session.now, answer))[-_ATTEMPTS_KEPT:])
    if answer.error is None:
        advance(session, webhook.id, replace(delivery, state="delivered", next_attempt_at=None))
        return
    if answer.status == _GONE and webhook.disabled_reason is None:
        webhook = webhook.disabled(msg("webhook.gone"))
        save_webhook(session, webhook)
        audit.record_automatic(session, "webhook", "disable", f"webhook/{webhook.id}", host=webhook.host, status=_GONE)
    failures = delivery.failures + 1
    due = None if webhook.disabled_reason else backoff.retry_at(session.now, failures)
    state: DeliveryState = "failed" if due is None else "pending"
    advance(session, webhook.id, replace(delivery, state=state, failures=failures, next_attempt_at=due))
