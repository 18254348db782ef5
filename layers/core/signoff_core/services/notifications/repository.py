"""Where webhooks, their deliveries and the messages to people are kept."""

from msgspec import Struct, structs

from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message
from signoff_core.model.times import to_datetime
from signoff_core.services.common import sealing
from signoff_core.services.notifications import addresses, sender
from signoff_core.store.items import Items
from signoff_core.store.session import Session
from signoff_core.wire.events import DeliveryAttemptView, DeliveryState, PublicEvent
from signoff_core.wire.notifications import ChannelName, MessageState, Preferences


class Webhook(Struct, frozen=True, omit_defaults=True):
    id: str
    url: str
    secret: str
    """Sealed, unless an earlier release stored it and the sweep has not yet come by."""
    created_at: int
    types: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    disabled_reason: str | None = None
    disabled_message_id: str | None = None

    @property
    def host(self) -> str:
        """The rest of the address may hold a secret, so the audit log shows only this."""
        return addresses.parse(self.url).host

    def disabled(self, reason: Message | None) -> "Webhook":
        """Return the webhook disabled for that reason, or enabled if there is none."""
        return structs.replace(self, disabled_reason=reason and str(reason), disabled_message_id=reason and reason.id)

    def sealed(self, session: Session) -> "Webhook":
        if sealing.is_sealed(self.secret):
            return self
        return structs.replace(self, secret=sealing.seal(session, f"webhook/{self.id}", self.secret.encode()))

    def signing_secret(self, session: Session) -> str:
        if not sealing.is_sealed(self.secret):
            return self.secret
        return sealing.unseal(session, f"webhook/{self.id}", self.secret).decode()

    def wants(self, event: PublicEvent) -> bool:
        return (
            self.disabled_reason is None
            and (not self.types or any(matches(pattern, event.type) for pattern in self.types))
            and (not self.definitions or not {event.definition, event.definition_id}.isdisjoint(self.definitions))
        )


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

    def view(self) -> DeliveryAttemptView:
        return DeliveryAttemptView(to_datetime(self.at), self.status, self.error, self.message_id, self.message_params)


class Delivery(Struct, frozen=True, omit_defaults=True):
    event: PublicEvent
    state: DeliveryState = "pending"
    turn: int = 0
    """Only the effect with this turn may send. Each attempt and each replay moves it on."""
    failures: int = 0
    attempts: tuple[Attempt, ...] = ()
    next_attempt_at: int | None = None


class Subject(Struct, frozen=True, omit_defaults=True):
    """What a message is about."""

    event_type: str
    instance_id: str
    task_id: str | None = None
    node_id: str | None = None
    remark: str = ""


class StoredMessage(Struct, frozen=True, omit_defaults=True):
    id: str
    at: int
    channel: ChannelName
    subject: Subject
    state: MessageState = "pending"
    attempts: tuple[Attempt, ...] = ()
    next_attempt_at: int | None = None


WEBHOOKS = Items(dict[str, Webhook], "webhooks")
"""A namespace's webhooks share one item, so that the relay learns of all of them in one read."""
DELIVERIES = Items(Delivery, "deliveries|{0}", "{1}", descending=True)
MESSAGES = Items(StoredMessage, "messages|{0}", "{1}", descending=True)
"""By the user's id. A message's id sorts by time."""
PREFERENCES = Items(Preferences, "preferences|{0}")
SENT = Items(bool, "{0}|{1}|{2}")
"""By channel, event id and user id, what the first release sent. These expire within 30 days of an upgrade."""


def matches(pattern: str, event_type: str) -> bool:
    return event_type.startswith(pattern[:-1]) if pattern.endswith("*") else event_type == pattern


def all_webhooks(session: Session) -> dict[str, Webhook]:
    return WEBHOOKS.get(session) or {}


def save_webhook(session: Session, webhook: Webhook) -> None:
    WEBHOOKS.save(session, all_webhooks(session) | {webhook.id: webhook})


def remove_webhook(session: Session, webhook_id: str) -> None:
    WEBHOOKS.save(session, {key: webhook for key, webhook in all_webhooks(session).items() if key != webhook_id})
