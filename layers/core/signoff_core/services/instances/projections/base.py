"""The two kinds of projection. Each is made before a command changes the instance, and asked for writes afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from signoff_core.engine.history import Entry
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance
from signoff_core.ports.table import Key, new_key
from signoff_core.process.graph import Process
from signoff_core.services.instances.facts import StoredRun
from signoff_core.store import codec
from signoff_core.store.items import Items
from signoff_core.store.keys import ItemKey
from signoff_core.store.outbox import Row
from signoff_core.store.session import Session


class ProjectedRow(Row, frozen=True):
    @classmethod
    def of(cls, items: Items[Any], record: Any, *ids: object) -> "ProjectedRow":
        indexes = items.indexed(record, *ids) if items.indexed else {}
        return cls(key_in(items, *ids), record, indexes, codec.format_of(items.kind))

    def put(self, session: Session) -> None:
        session.put(ItemKey(*self.key, object), self.record, None, self.indexes, self.format)


Rows: TypeAlias = dict[Key, ProjectedRow]


class Changes(Struct, frozen=True):
    keys: list[Key]
    """The rows that the command changed. One that is not in `current` is to be deleted."""
    current: Rows
    permanent: Sequence[ProjectedRow] = ()
    """Rows that never change once they are written, such as those of closed tasks."""


_NO_CHANGES = Changes([], {})


class Atomic(ABC):
    """It queues its own writes in the command's transaction, so they may have conditions and may refuse it."""

    def __init__(self, before: Run) -> None:  # noqa: B027
        """Override this to remember something of the instance as the command found it."""

    @abstractmethod
    def write(self, session: Session, run: StoredRun, *, new: bool) -> None: ...


class Deferrable(ABC):
    """Its rows are written in the command's transaction as far as they fit. An effect writes the rest."""

    keeps: tuple[str, ...] = ()
    """The partition key prefixes of rows that stay although they are no longer among `rows`."""

    def __init__(self, before: Run) -> None:
        self._before = self.rows(before.instance, before.process)

    @staticmethod
    @abstractmethod
    def rows(instance: Instance, process: Process) -> list[ProjectedRow]:
        """Return the rows that the instance should have now."""

    def changes(self, run: Run, entry: Entry) -> Changes:
        rows = self.rows(run.instance, run.process)
        if rows == self._before:
            return _NO_CHANGES
        before, now = by_key(self._before), by_key(rows)
        return Changes([key for key in before | now if before.get(key) != now.get(key)], now)

    def may_lag(self, run: Run) -> bool:
        """Return whether the relay may write the first permanent row of the changes."""
        return False


Projection: TypeAlias = Atomic | Deferrable


def key_in(items: Items[Any], *ids: object) -> Key:
    return new_key((items.pk.format(*ids), items.sk.format(*ids)))


def by_key(rows: Iterable[ProjectedRow]) -> Rows:
    return {row.key: row for row in rows}


def delete(session: Session, key: Key) -> None:
    session.delete(ItemKey(*key, object))
