"""Runs blocking calls for an event loop, a batch to a thread.

Python runs one thread at a time, so a thread for each of many quick calls only adds the cost of taking turns.
A batch that is slow is split, so one slow call holds up the others only briefly.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Unfinished(Struct, Generic[T], frozen=True):
    """What a call returns to be finished after the rest of its batch has worked, so that they share one sync."""

    finish: Callable[[], T]


Call: TypeAlias = Callable[[], T | Unfinished[T]]

_MOST_CALLS = 32
_LOOK_SECONDS = 0.04
_MOST_LOOKS = 4
"""A batch is split if one call lasts from one look to the next, or after this many looks."""
# A command that lost a race holds its thread while it waits to try again.
_THREADS = 32


@dataclass(eq=False)
class _Batch(Generic[T]):
    calls: deque[tuple[asyncio.Future[T], Call[T]]]
    worked: deque[tuple[asyncio.Future[T], Callable[[], T]]] = field(default_factory=deque)
    watch: asyncio.TimerHandle | None = None
    has_worked: bool = False
    """Its thread has at most the sync left to do."""


class Batcher(Generic[T]):
    """`_work` and `_finish` run in threads, and everything else on the event loop."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "request")
        self._usual: SimpleQueue[Callable[[], None]] = SimpleQueue()
        """Feeds one thread, which takes each batch unless it is busy. Reusing it keeps the processor's caches warm."""
        self._with_usual: _Batch[T] | None = None
        Thread(target=_run_each, args=(self._usual,), name="request", daemon=True).start()
        self._waiting: deque[tuple[asyncio.Future[T], Call[T]]] = deque()
        self._current: _Batch[T] | None = None
        """The batch behind which new calls wait."""

    def run(self, call: Call[T]) -> asyncio.Future[T]:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((result, call))
        self._begin_next()
        return result

    def _begin_next(self) -> None:
        if self._waiting and self._current is None:
            self._current = self._begin([self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_CALLS))])

    def _begin(self, calls: Iterable[tuple[asyncio.Future[T], Call[T]]]) -> _Batch[T]:
        loop, batch = asyncio.get_running_loop(), _Batch(deque(calls))
        batch.watch = loop.call_later(_LOOK_SECONDS, self._look, batch, len(batch.calls) - 1, 1)
        if self._with_usual is None or self._with_usual.has_worked:
            self._with_usual = batch
            self._usual.put(partial(self._work, loop, batch))
        else:
            self._pool.submit(self._work, loop, batch)
        return batch

    def _work(self, loop: asyncio.AbstractEventLoop, batch: _Batch[T]) -> None:
        for result, call in _taken_from(batch.calls):
            outcome = _attempt(call)
            if isinstance(outcome, Unfinished):
                batch.worked.append((result, outcome.finish))
            else:
                loop.call_soon_threadsafe(_settle, result, outcome)
        batch.has_worked = True
        self._finish(loop, batch)

    def _finish(self, loop: asyncio.AbstractEventLoop, batch: _Batch[T]) -> None:
        finished = [(result, _attempt(finish)) for result, finish in _taken_from(batch.worked)]
        loop.call_soon_threadsafe(self._deliver, batch, finished)

    def _deliver(self, batch: _Batch[T], finished: list[tuple[asyncio.Future[T], T | Exception]]) -> None:
        for result, outcome in finished:
            _settle(result, outcome)
        if batch.watch:
            batch.watch.cancel()
        if batch is self._current:
            self._current = None
            if self._waiting:
                # The replies go out first, so that their callers can be at work meanwhile.
                asyncio.get_running_loop().call_soon(self._begin_next)

    def _look(self, batch: _Batch[T], left_before: int, looks: int) -> None:
        loop, left = asyncio.get_running_loop(), len(batch.calls)
        if left != left_before and looks < _MOST_LOOKS:
            batch.watch = loop.call_later(_LOOK_SECONDS, self._look, batch, left, looks + 1)
            return
        rest = list(_taken_from(batch.calls))
        self._pool.submit(self._finish, loop, batch)
        # In halves, so that many slow calls soon have a thread each.
        for half in filter(None, (rest[::2], rest[1::2])):
            self._begin(half)
        if batch is self._current:
            self._current = None
            self._begin_next()


def _run_each(queue: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        # The event loop may have closed before the last batch is delivered.
        with suppress(RuntimeError):
            queue.get()()


def _attempt(work: Callable[[], T]) -> T | Exception:
    try:
        return work()
    except Exception as error:
        return error


def _settle(result: asyncio.Future[T], outcome: T | Exception) -> None:
    if result.cancelled():
        return
    if isinstance(outcome, Exception):
        result.set_exception(outcome)
    else:
        result.set_result(outcome)


def _taken_from(shared: deque[T]) -> Iterator[T]:
    """Yield entries until none is left. Another thread may be taking some too."""
    with suppress(IndexError):
        while True:
            yield shared.popleft()
