"""What a way of reaching a person has to provide. A new one is a class in a file here and an entry in `notifying`."""

from dataclasses import dataclass
from typing import Protocol

from signoff_core.engine.state import State
from signoff_core.model.people import User
from signoff_core.store.session import Session


@dataclass(frozen=True)
class Notification:
    event_id: str
    event_type: str
    recipient: User
    state: State
    task_id: str | None


class Channel(Protocol):
    def is_on(self, session: Session) -> bool: ...

    def reaches(self, user: User) -> bool: ...

    def send(self, session: Session, notification: Notification) -> None:
        """Raise `DeliveryFault` to have it tried again later."""
