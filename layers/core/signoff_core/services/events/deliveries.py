"""Getting one event to one webhook. Each pair has its own errands, so no subscriber waits for another."""

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import sortable, to_ms
from signoff_core.ports.table import Range
from signoff_core.services.events import backoff, registry, sender
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.events import DeliveryState, PublicEvent

_GONE = 410
_ATTEMPTS_KEPT = 20


class Deliver(Struct, frozen=True, tag="webhook", tag_field="kind"):
    webhook_id: str
    event: PublicEvent
    turn: int = 0


class Attempt(Struct, frozen=True, array_like=True):
    at: int
    status: int | None
    error: str | None
    message_id: str | None = None
    message_params: JsonObject | None = None

    @classmethod
    def of(cls, at: int, answer: sender.Answer) -> "Attempt":
        status, error = answer
        return cls(at, status, str(error), **error.fields()) if error else cls(at, status, None)


class Delivery(Struct, frozen=True, omit_defaults=True):
    event: PublicEvent
    state: DeliveryState = "pending"
    turn: int = 0
    """Only the errand with this turn may send. Each attempt and each replay moves it on."""
    failures: int = 0
    attempts: tuple[Attempt, ...] = ()
    next_attempt_at: int | None = None


def delivery_id(event: PublicEvent) -> str:
    """It sorts by the event's time, then by its place in the request."""
    return f"{sortable(to_ms(event.at))}{event.seq:06x}{event.id[:14]}"


def log_range(webhook_id: str) -> Range:
    return Range(f"deliveries|{webhook_id}", descending=True)


def slot(webhook_id: str, delivery: str) -> Slot[Delivery]:
    return Slot(log_range(webhook_id).pk, delivery, Delivery)


def dispatch(session: Session, errand: Deliver, due: int | None = None) -> None:
    session.dispatch(f"webhook|{errand.webhook_id}|{errand.event.id}|{errand.turn}", errand, due)


def advance(session: Session, webhook_id: str, delivery: Delivery) -> None:
    """Store the delivery at its next turn, with the errand for that turn if there is to be one."""
    delivery = replace(delivery, turn=delivery.turn + 1)
    session.save(slot(webhook_id, delivery_id(delivery.event)), delivery, expires=session.now + backoff.REMEMBERED_MS)
    if delivery.next_attempt_at is not None:
        dispatch(session, Deliver(webhook_id, delivery.event, delivery.turn), delivery.next_attempt_at)


def deliver(session: Session, errand: Deliver) -> None:
    webhook = registry.load(session).get(errand.webhook_id)
    if webhook is None or _stored(session, errand).turn != errand.turn:
        return
    if webhook.disabled_reason is None:
        answer = sender.send(webhook.url, webhook.secret, errand.event, session.runtime.config.allow_private_webhooks)
    else:
        answer = sender.Answer(None, msg("webhook.not_sent"))
    session.reset()
    transact(session, lambda: _record(session, errand, answer), repeatable=True)


def _stored(session: Session, errand: Deliver) -> Delivery:
    return session.get(slot(errand.webhook_id, delivery_id(errand.event))) or Delivery(errand.event)


def _record(session: Session, errand: Deliver, answer: sender.Answer) -> None:
    delivery, webhook = _stored(session, errand), registry.load(session).get(errand.webhook_id)
    # When two copies of an errand raced, the first to get here counts, unless only the second got through.
    if webhook is None or (delivery.turn != errand.turn and (answer.error or delivery.state == "delivered")):
        return
    delivery = replace(delivery, attempts=(*delivery.attempts, Attempt.of(session.now, answer))[-_ATTEMPTS_KEPT:])
    if answer.error is None:
        advance(session, webhook.id, replace(delivery, state="delivered", next_attempt_at=None))
        return
    if answer.status == _GONE:
        webhook = webhook.disabled(msg("webhook.gone"))
        registry.save(session, webhook)
    failures = delivery.failures + 1
    due = None if webhook.disabled_reason else backoff.retry_at(session.now, failures)
    state: DeliveryState = "failed" if due is None else "pending"
    advance(session, webhook.id, replace(delivery, state=state, failures=failures, next_attempt_at=due))
