"""Delivery in the background, so that no command waits for it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial

from signoff.host.installation import Installation
from signoff.host.triggers import STREAM_BATCH
from signoff_core.adapters.embedded.table import SqliteTable

_log = logging.getLogger(__name__)

_STEP_WORKERS = 4
# A receiver holds one of these at most, and for ten seconds at most.
_OUTBOUND_WORKERS = 32
_IDLE_SECONDS = 5
_TICK_SECONDS = 0.2
_SWEEP_SECONDS = 2
_PURGE_SECONDS = 6 * 3600
# Commands that come close together share one run of the relay. When many come, it waits longer for more.
_GATHER_SECONDS = 0.02
_BUSY_GATHER_SECONDS = 0.1
_BUSY_ENTRIES = 4
_FOLD_SECONDS = 2
_PARTING_SECONDS = 2


class DeliveryWorker:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._stopping = threading.Event()
        self._turns: list[threading.Lock] = []
        self._next_sweep = 0.0

    def start(self) -> None:
        runtime, triggers = self._installation.runtime, self._installation.triggers
        # Nothing that was running before this start is running now, so nothing needs to be waited out.
        # The sweep logs what fails, and that must not keep the host from starting.
        with suppress(Exception):
            self._installation.invoke("sweep", {"grace_ms": 0, "restarted": True})
        self._repeat(self._relay, self._gather)
        self._repeat(triggers.job_page, partial(runtime.jobs.wait, _TICK_SECONDS))
        for _ in range(_STEP_WORKERS):
            self._repeat(triggers.step, partial(runtime.steps.wait, _TICK_SECONDS))
        for _ in range(_OUTBOUND_WORKERS):
            self._repeat(triggers.outbound, partial(runtime.outbound.wait, _IDLE_SECONDS))
        if isinstance(store := runtime.store, SqliteTable):
            self._repeat(lambda: store.purge(runtime.clock() // 1000), partial(self._stopping.wait, _PURGE_SECONDS))
            self._repeat(store.fold_journal, partial(self._stopping.wait, _FOLD_SECONDS))

    def settle(self) -> None:
        """Wait for what is under way, then run all that is due."""
        with ExitStack() as turns:
            for turn in self._turns:
                turns.enter_context(turn)
            self._installation.settle()

    def stop(self) -> None:
        """Whatever is cut short is delivered again after the next start."""
        self._stopping.set()
        deadline = time.monotonic() + _PARTING_SECONDS
        for turn in self._turns:
            turn.acquire(timeout=max(0, deadline - time.monotonic()))

    def _repeat(self, work: Callable[[], object], wait: Callable[[], object]) -> None:
        turn = threading.Lock()
        self._turns.append(turn)

        def loop() -> None:
            while not self._stopping.is_set():
                try:
                    with turn:
                        work()
                except Exception:
                    _log.exception("A delivery failed. It will be tried again")
                wait()

        threading.Thread(target=loop, name="delivery", daemon=True).start()

    def _gather(self) -> None:
        stream = self._installation.runtime.stream
        stream.wait(_TICK_SECONDS)
        self._stopping.wait(_GATHER_SECONDS)
        if _BUSY_ENTRIES <= stream.waiting < STREAM_BATCH:
            self._stopping.wait(_BUSY_GATHER_SECONDS)

    def _relay(self) -> None:
        # One thread does all three, so the sweep does not repeat an entry that the relay is working on.
        triggers = self._installation.triggers
        triggers.relay()
        triggers.fire_schedules()
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + _SWEEP_SECONDS
            triggers.sweep()
