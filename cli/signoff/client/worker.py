"""A loop that does the work of one queue."""

import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Event, Thread
from typing import TypeVar

from signoff.client import models
from signoff.client.client import Client
from signoff.client.errors import CallError, Conflict, NetworkError, NotFound, UsageError
from signoff_core.model import limits
from signoff_core.model.exact import Json

T = TypeVar("T")

_log = logging.getLogger(__name__)
_REFUSED_CONTENT = (400, 413)
_TRIES_WHEN_STOPPING = 3


class GiveUp(Exception):
    """Raised by a handler when another attempt would not help."""


class Worker:
    """What `handler` returns completes the work, and what it raises fails the attempt. Work may come twice."""

    def __init__(
        self, client: Client, queue: str, handler: Callable[[models.Work], Json], *, pause_seconds: float = 5
    ) -> None:
        """It pauses when the queue is empty, and before repeating a call that got no answer."""
        self._queues, self._queue, self._handler, self._pause = client.queues, queue, handler, pause_seconds
        self._stopping = Event()

    def run(self) -> None:
        """Until `stop`. A refusal that waiting cannot mend, such as of the token, is raised."""
        while not self._stopping.is_set():
            try:
                if not self.run_once():
                    self._stopping.wait(self._pause)
            except CallError as error:
                if not _passing(error):
                    raise
                _log.warning("Stopped with no answer. Any lease will run out: %s", error)

    def stop(self) -> None:
        """Finish the work in hand and take no more. Call it from any thread or a signal handler."""
        self._stopping.set()

    def run_once(self) -> bool:
        """Do one piece of work. False if there was none."""
        work = self._insist(lambda key: self._queues.lease(self._queue, idempotency_key=key))
        if work is None:
            return False
        try:
            with self._extending(work):
                self._do(work)
        except (Conflict, NotFound) as error:
            _log.warning("Work %s is no longer ours: %s", work.id, error)
        return True

    def _do(self, work: models.Work) -> None:
        try:
            output = self._handler(work)
        except Exception as error:
            self._fail(work, error)
            return
        try:
            self._insist(lambda key: self._queues.complete(work, output, idempotency_key=key))
        except (UsageError, CallError) as error:
            if isinstance(error, CallError) and error.status not in _REFUSED_CONTENT:
                raise
            self._fail(work, GiveUp(f"The output was refused: {error}"))
        else:
            _log.info("Completed work %s", work.id)

    def _fail(self, work: models.Work, error: Exception) -> None:
        retry = not isinstance(error, GiveUp)
        _log.warning("Work %s failed: %s", work.id, error, exc_info=error if retry else None)
        text = f"{type(error).__name__}: {error}" if retry else str(error)
        message = text.replace("\0", "").encode(errors="replace").decode()[: limits.COMMENT_CHARACTERS]
        self._insist(lambda key: self._queues.fail(work, message, retry=retry, idempotency_key=key))

    def _insist(self, command: Callable[[str], T]) -> T:
        """Repeat it under one key until it is answered."""
        key, tries = uuid.uuid4().hex, 0
        while True:
            tries += 1
            try:
                return command(key)
            except CallError as error:
                if not _passing(error) or (self._stopping.is_set() and tries >= _TRIES_WHEN_STOPPING):
                    raise
                _log.warning("Trying again: %s", error)
                self._stopping.wait(self._pause)

    @contextmanager
    def _extending(self, work: models.Work) -> Iterator[None]:
        # The bounds keep a clock that differs from the service's from making it frantic or late.
        interval = min(max((work.lease_expires_at - datetime.now(UTC)).total_seconds() / 3, 0.3), 30)
        finished = Event()

        def extend() -> None:
            while not finished.wait(interval):
                try:
                    self._queues.extend(work)
                except CallError as error:
                    _log.warning("The lease of work %s was not extended: %s", work.id, error)
                    if not _passing(error):
                        return

        thread = Thread(target=extend, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()


def _passing(error: CallError) -> bool:
    return error.outcome_unknown or isinstance(error, NetworkError) or error.status == 429
