"""State is the fold of events."""

from collections.abc import Iterable

from msgspec import Struct

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.base import Event
from signoff_core.engine.events.lifecycle import InstanceStarted
from signoff_core.engine.state import Request, State
from signoff_core.model.exact import Json


class Entry(Struct, frozen=True, omit_defaults=True):
    """One command's events. `seq` numbers the last of them."""

    seq: int
    at: int
    events: list[AnyEvent]
    credential_id: str | None = None

    def numbered(self) -> Iterable[tuple[int, AnyEvent]]:
        return enumerate(self.events, self.seq - len(self.events) + 1)


def fold(request: Request, event: Event, at: int) -> None:
    request.state.seq += 1
    event.apply(request, at)


def replay(entries: Iterable[Entry], submitted: Json) -> Request:
    """The request as it stood after these entries, given the input that it started with."""
    request = None
    for entry in entries:
        for event in entry.events:
            if isinstance(event, InstanceStarted):
                request = Request(State(event.header, entry.at), submitted)
            if request is None:
                raise ValueError("A history starts with instance.started")
            fold(request, event, entry.at)
    if request is None:
        raise ValueError("A history has at least one event")
    return request
