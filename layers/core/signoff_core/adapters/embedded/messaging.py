"""Queue, scheduler, bus and job runner in memory.

Losing them is safe: whatever they hold also has a pending row in the table, from which the sweep sends it again.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Generic, TypeVar

from signoff_core.ports.messaging import BusEvent, JobRef, Outbound

Entry = TypeVar("Entry", bound=Hashable)


class Backlog(Generic[Entry]):
    """Work in order of arrival. An entry waits at most once, and is never with two workers at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._waiting: OrderedDict[Entry, None] = OrderedDict()
        self._taken: set[Entry] = set()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def add(self, entries: Sequence[Entry]) -> None:
        if entries:
            with self._lock:
                for entry in entries:
                    self._waiting[entry] = None
                self._changed.notify(len(entries))

    def wait(self, seconds: float) -> None:
        """Until there is something to take, or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: self._free(1), seconds)

    @contextmanager
    def take(self, most: int) -> Iterator[list[Entry]]:
        with self._changed:
            entries = self._free(most)
            for entry in entries:
                del self._waiting[entry]
            self._taken.update(entries)
        try:
            yield entries
        finally:
            with self._changed:
                self._taken.difference_update(entries)

    def _free(self, most: int) -> list[Entry]:
        return list(islice((entry for entry in self._waiting if entry not in self._taken), most))


class MemoryQueue(Backlog[str]):
    def send(self, messages: Sequence[str]) -> None:
        self.add(messages)


class MemoryOutboundQueue:
    """Receivers take turns, so one with a long backlog holds one worker and no more."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._receivers: Backlog[str] = Backlog()
        self._messages: dict[str, dict[str, None]] = {}

    def send(self, messages: Sequence[Outbound]) -> None:
        with self._lock:
            for receiver, message in messages:
                self._messages.setdefault(receiver, {})[message] = None
        self._receivers.add([each.receiver for each in messages])

    def wait(self, seconds: float) -> None:
        self._receivers.wait(seconds)

    @contextmanager
    def take(self, most: int) -> Iterator[list[str]]:
        with self._receivers.take(most) as receivers:
            yield [message for receiver in receivers for message in self._next_for(receiver)]

    def _next_for(self, receiver: str) -> list[str]:
        with self._lock:
            waiting = self._messages.pop(receiver, {})
            taken = list(islice(waiting, 1))
            if len(waiting) > 1:
                del waiting[taken[0]]
                self._messages[receiver] = waiting
                self._receivers.add([receiver])
            return taken


class MemoryJobRunner(Backlog[JobRef]):
    def start(self, job: JobRef) -> None:
        self.add([job])


class MemoryScheduler:
    def __init__(self, queue: MemoryQueue) -> None:
        self._queue = queue
        self._lock = threading.Lock()
        self._nothing_before = math.inf
        self.schedules: dict[str, tuple[int, str]] = {}
        """Due time and message, by name."""

    def schedule(self, name: str, due: int, message: str) -> None:
        with self._lock:
            self.schedules.setdefault(name, (due, message))
            self._nothing_before = min(self._nothing_before, due)

    def cancel(self, name: str) -> None:
        with self._lock:
            self.schedules.pop(name, None)

    def fire(self, now: int) -> None:
        with self._lock:
            if now < self._nothing_before:
                return
            due = sorted((entry, name) for name, entry in self.schedules.items() if entry[0] <= now)
            for _, name in due:
                del self.schedules[name]
            self._nothing_before = min((at for at, _ in self.schedules.values()), default=math.inf)
        self._queue.send([message for (_, message), _ in due])


class MemoryBus:
    """Keeps what is published, for tests and benchmarks to read back."""

    def __init__(self) -> None:
        self.events: list[BusEvent] = []

    def publish(self, events: Sequence[BusEvent]) -> None:
        self.events.extend(events)
