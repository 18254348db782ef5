"""A namespace's webhooks. They share one item, so that the relay learns of all of them in one read."""

from msgspec import Struct, structs

from signoff_core.model.messages import Message
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.events import PublicEvent


class Webhook(Struct, frozen=True, omit_defaults=True):
    id: str
    url: str
    secret: str
    created_at: int
    types: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    disabled_reason: str | None = None
    disabled_message_id: str | None = None

    def disabled(self, reason: Message | None) -> "Webhook":
        """Disabled for that reason, or enabled when there is none."""
        return structs.replace(self, disabled_reason=reason and str(reason), disabled_message_id=reason and reason.id)

    def wants(self, event: PublicEvent) -> bool:
        return (
            self.disabled_reason is None
            and (not self.types or any(matches(pattern, event.type) for pattern in self.types))
            and (not self.definitions or not {event.definition, event.definition_id}.isdisjoint(self.definitions))
        )


_SLOT = Slot("webhooks", "-", dict[str, Webhook])


def matches(pattern: str, event_type: str) -> bool:
    return event_type.startswith(pattern[:-1]) if pattern.endswith("*") else event_type == pattern


def load(session: Session) -> dict[str, Webhook]:
    return session.get(_SLOT) or {}


def save(session: Session, webhook: Webhook) -> None:
    session.save(_SLOT, load(session) | {webhook.id: webhook})


def remove(session: Session, webhook_id: str) -> None:
    session.save(_SLOT, {key: webhook for key, webhook in load(session).items() if key != webhook_id})
