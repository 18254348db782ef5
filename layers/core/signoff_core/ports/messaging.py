"""Ways to hand something on. All deliver at least once, and raise `DeliveryFault` when they cannot accept."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from signoff_core.model.exact import JsonObject


class DeliveryFault(Exception):
    pass


class StepQueue(Protocol):
    def send(self, messages: Sequence[str]) -> None:
        """Have the `step` function called with each."""


class Outbound(NamedTuple):
    receiver: str
    """Up to 128 ASCII letters, digits and punctuation marks."""
    message: str


class OutboundQueue(Protocol):
    def send(self, messages: Sequence[Outbound]) -> None:
        """Have `step` called with each, apart from the step queue's work and one at a time for each receiver."""


class Scheduler(Protocol):
    """Names are 1 to 64 letters, digits, `-` and `_`."""

    def schedule(self, name: str, due: int, message: str) -> None:
        """Put the message on the step queue at `due` or soon after. Using a name again succeeds."""

    def cancel(self, name: str) -> None:
        """Cancelling what is not there succeeds."""


class BusEvent(Struct, frozen=True):
    type: str
    detail: JsonObject


class EventBus(Protocol):
    def publish(self, events: Sequence[BusEvent]) -> None: ...


class Mail(Struct, frozen=True):
    id: str
    to: str
    subject: str
    text: str
    html: str = ""


class Mailer(Protocol):
    def send(self, mail: Mail) -> None: ...


class JobRef(Struct, frozen=True):
    """A state machine's input, and the event of the `jobs` function, which answers `{"done": bool}`."""

    namespace: str
    id: str
    kind: str
    run: int
    """Rises each time the job is resumed."""


class JobRunner(Protocol):
    def start(self, job: JobRef) -> None:
        """Call the `jobs` function until it is done. Starting the same run twice succeeds."""
