"""What a chat service in which people can decide has to provide."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from signoff_core.model.exact import JsonObject
from signoff_core.services.notifications.letters import Item, Letter
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatSettings


class Choice(Struct, frozen=True):
    """What a button carries."""

    action: Literal["approve", "reject"]
    task: str
    data_seq: int
    """The event that had last changed the data when the card was drawn."""


def choices_of(item: Item) -> list[Choice]:
    both = (Choice("approve", item.task_id or "", item.data_seq), Choice("reject", item.task_id or "", item.data_seq))
    return [choice for choice in both if choice.action in item.decisions]


class Click(NamedTuple):
    id: str
    """The same for a callback that is sent again."""
    account: str
    reference: str
    choice: Choice
    comment: str


class Workspace(Protocol):
    def __init__(self, session: Session, settings: ChatSettings) -> None: ...

    def account_of(self, email: str) -> str | None: ...

    def post(self, account: str, letter: Letter) -> str:
        """Return the message's reference."""

    def update(self, reference: str, letter: Letter, note: str) -> None: ...

    def read_callback(self, headers: Mapping[str, str], body: bytes) -> Click | JsonObject:
        """Return the click, or the reply to a callback that is none. Raise `Unauthenticated` for a forgery."""

    def reply(self, text: str, *, decided: bool) -> JsonObject: ...
