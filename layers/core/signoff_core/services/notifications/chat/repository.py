"""Where chat connections, the cards that were posted and the callbacks that were handled are kept."""

from msgspec import Struct

from signoff_core.services.notifications.repository import Subject
from signoff_core.store.items import Items
from signoff_core.wire.notifications import ChatService


class Connection(Struct, frozen=True):
    sealed_settings: str
    host: str
    connected_at: int


class Card(Struct, frozen=True):
    """A message about an open task. It ties the account that may press its buttons to the task's holder."""

    user_id: str
    account: str
    reference: str
    """What the service calls the message."""
    subject: Subject


CONNECTIONS = Items(dict[ChatService, Connection], "chat")
ACCOUNTS = Items(str, "chat-account|{0}|{1}|{2}")
"""By the service, the time at which it was connected, and a hash of the email address."""
CARDS = Items(Card, "cards|{0}|{1}", "{2}")
"""By the service, the task's id and the card's reference."""
PAUSED_UNTIL = Items(int, "chat-pause|{0}")
HANDLED = Items(bool, "chat-callback|{0}|{1}")
