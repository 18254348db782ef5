"""State is the fold of events."""

from collections.abc import Iterable

from msgspec import Struct

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.base import Event
from signoff_core.engine.events.lifecycle import InstanceStarted
from signoff_core.engine.state import Instance, State
from signoff_core.model.exact import Json


class Entry(Struct, frozen=True, omit_defaults=True):
    """One command's events. `seq` numbers the last of them."""

    seq: int
    at: int
    events: list[AnyEvent]
    credential_id: str | None = None
    deltas: tuple[tuple[int, str, Json], ...] = ()
    """Only in storage: for large values in the events, how each differs from the data before. See `deltas`."""
    receipt: tuple[str, str, str] | None = None
    """Only in storage: the id, fingerprint and request id of the command's receipt, if it has no item of its own."""

    def numbered(self) -> Iterable[tuple[int, AnyEvent]]:
        return enumerate(self.events, self.seq - len(self.events) + 1)


def fold(instance: Instance, event: Event, at: int) -> None:
    instance.state.seq += 1
    event.apply(instance, at)


def replay(entries: Iterable[Entry], submitted: Json) -> Instance:
    """The instance as it stood after these entries, given the input that it started with."""
    instance = None
    for entry in entries:
        for event in entry.events:
            if isinstance(event, InstanceStarted):
                instance = Instance(State(event.header, entry.at), submitted)
            if instance is None:
                raise ValueError("A history starts with instance.started")
            fold(instance, event, entry.at)
    if instance is None:
        raise ValueError("A history has at least one event")
    return instance
