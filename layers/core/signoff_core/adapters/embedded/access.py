"""Taking turns at the SQLite connection, and deciding when its transaction is committed."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from signoff_core.adapters.embedded.journal import JournaledItems
from signoff_core.ports.table import StoreFault, StoreFull, StoreLost

T = TypeVar("T")

_UNWRITABLE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


@dataclass(slots=True, eq=False)
class _Deferrer:
    """Work that goes on before its commits are durable."""

    fault: StoreFault | None = None
    """Set if anything that it wrote or read has been lost."""


_deferrer: ContextVar[_Deferrer | None] = ContextVar("deferrer", default=None)


class Access:
    def __init__(self, database: sqlite3.Connection, items: JournaledItems) -> None:
        self.lock = threading.Lock()
        self.write_failed = False
        self._database, self._items = database, items
        self._execute = database.cursor().execute
        self._unsynced: set[_Deferrer] = set()
        """The work that has read or written in the open SQLite transaction. It is empty when none is open."""

    @property
    def is_deferring(self) -> bool:
        return _deferrer.get() is not None

    def deferring_sync(self, work: Callable[[], T]) -> Callable[[], T]:
        own = _Deferrer()
        outer = _deferrer.set(own)
        try:
            result = work()
        finally:
            _deferrer.reset(outer)

        def durable_result() -> T:
            with self.lock:
                if own in self._unsynced:
                    self._sync()
            if own.fault:
                raise own.fault
            return result

        return durable_result

    def read(self, read: Callable[..., T], *arguments: Any) -> T:
        with self.lock:
            has_joined = self._join_or_sync(_deferrer.get())
            try:
                if not has_joined:
                    self._items.refresh()
                return read(*arguments)
            except sqlite3.Error as error:
                # SQLite may have rolled the open transaction back.
                self._roll_back(StoreFault(str(error)))
                raise StoreFault(str(error)) from error

    def _join_or_sync(self, own: _Deferrer | None) -> bool:
        """Call this before any use of the database. Return whether `own` has joined an open transaction."""
        if own and own.fault:
            raise StoreLost(str(own.fault))
        if own and self._unsynced:
            self._unsynced.add(own)
        elif self._unsynced:
            self._sync()
        return bool(self._unsynced)

    def _sync(self) -> None:
        """Commit the open transaction. Those who have seen it hear of a failure, and nobody else needs to."""
        with suppress(StoreFault):
            try:
                self._commit()
            except BaseException as error:
                self._give_up(error)
            self._unsynced.clear()

    def write(self, write: Callable[..., T], *arguments: Any) -> T:
        """One SQLite transaction, which stays open if its sync is deferred. The caller holds the lock."""
        own = _deferrer.get()
        has_joined = self._join_or_sync(own)
        try:
            if not has_joined:
                self._execute("BEGIN IMMEDIATE")
                self._items.refresh()
            result = write(*arguments)
            if own:
                self._unsynced.add(own)
            else:
                self._commit()
        except BaseException as error:
            self._give_up(error)
        return result

    def _commit(self) -> None:
        self._items.flush()
        self._execute("COMMIT")

    def _give_up(self, error: BaseException) -> NoReturn:
        is_full = getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNWRITABLE
        self.write_failed |= is_full
        fault = (StoreFull if is_full else StoreFault)(str(error))
        self._roll_back(fault)
        if isinstance(error, sqlite3.Error):
            raise fault from error
        raise error

    def _roll_back(self, fault: StoreFault) -> None:
        while self._unsynced:
            self._unsynced.pop().fault = fault
        self._items.invalidate()
        with suppress(sqlite3.Error):
            self._database.rollback()
