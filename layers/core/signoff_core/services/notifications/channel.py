"""What a way of reaching a person has to provide. A new one is a class in a file here and an entry in `channels`."""

from typing import Protocol

from signoff_core.model.people import User
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.services.notifications.letters import Letter
from signoff_core.store.session import Session


class Throttled(DeliveryFault):
    """The service has asked us to wait. This is no failure."""

    def __init__(self, until: int) -> None:
        super().__init__("The service asked for a pause")
        self.until = until


class Unreachable(DeliveryFault):
    """Trying again would not help."""


class Channel(Protocol):
    def is_on(self, session: Session) -> bool: ...

    def send(self, session: Session, user: User, letter: Letter) -> None:
        """The user has an email address. Raise `DeliveryFault` to have it tried again later."""
