"""What a repository is built from: a kind of record with the pattern of its keys, and a named index."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from signoff_core.model import exact
from signoff_core.ports.table import Index, Key, Range
from signoff_core.store.keys import IndexEntries, ItemKey
from signoff_core.store.session import Session
from signoff_core.store.spans import Span

T = TypeVar("T")

DECLARED: list["Items[Any]"] = []


class Items(Struct, Generic[T], frozen=True):
    """The stored records of one kind. The `ids` of each method fill in the key patterns.

    For example, `Items(Version, "version|{0}", "{1}").get(session, definition_id, name)` reads one version.
    """

    kind: type[T]
    pk: str
    sk: str = "-"
    descending: bool = False
    """The order in which `span` lists them."""
    indexed: Callable[..., IndexEntries] | None = None
    """Given a record and its ids, returns its entries in the indexes."""

    def __post_init__(self) -> None:
        DECLARED.append(self)

    def key(self, *ids: object) -> ItemKey[T]:
        return ItemKey(self.pk.format(*ids), self.sk.format(*ids), self.kind)

    def get(self, session: Session, *ids: object) -> T | None:
        return session.get(self.key(*ids))

    def get_many(self, session: Session, last_ids: Iterable[object], *ids: object) -> list[T]:
        """Return those that exist, in one round trip. Each of `last_ids` completes `ids`."""
        return [record for record in session.get_many([self.key(*ids, last) for last in last_ids]) if record]

    def prefetch(self, session: Session, *ids: object) -> None:
        """Read the record along with the session's next read, which saves a round trip."""
        session.prefetch([self.key(*ids)])

    def forget(self, session: Session, *ids: object) -> None:
        """Make the next `get` read the table again."""
        session.forget(self.key(*ids))

    def span(self, *ids: object) -> Span[T]:
        """Return the records of one partition."""
        prefix = self.sk.partition("{")[0]
        return Span(Range(self.pk.format(*ids), prefix, descending=self.descending), self.kind)

    def walk(self, session: Session, cursor: str, limit: int) -> tuple[list[str], str | None]:
        """Return the ids of some records that have a partition each, and the next cursor. See `Table.walk`."""
        prefix = f"{session.namespace}|{self.pk.partition('{')[0]}"
        keys, last = session.runtime.table.walk(prefix, Key(*exact.loads(cursor)) if cursor else None, limit)
        return [key.pk.removeprefix(prefix) for key in keys], last and exact.dumps(last).decode()

    def create(self, session: Session, record: T, *ids: object, expires: int | None = None) -> None:
        """Queue a write that needs the record to be absent. `expires` is in milliseconds."""
        session.create(self.key(*ids), record, expires, self.indexed and self.indexed(record, *ids))

    def save(self, session: Session, record: T, *ids: object, expires: int | None = None) -> None:
        """Queue a write that needs the record to be as this session read it."""
        session.save(self.key(*ids), record, expires, self.indexed and self.indexed(record, *ids))

    def put(self, session: Session, record: T, *ids: object, expires: int | None = None) -> None:
        """Queue a write with no condition, for a record that follows another which the transaction guards."""
        session.put(self.key(*ids), record, expires, self.indexed and self.indexed(record, *ids))

    def delete(self, session: Session, *ids: object, guarded: bool = False) -> None:
        session.delete(self.key(*ids), guarded=guarded)

    def guard(self, session: Session, *ids: object) -> None:
        """Commit only if the record is still as this session read it."""
        session.guard(self.key(*ids))


class NamedIndex(Struct, Generic[T], frozen=True):
    """One use of one of the table's three indexes. A record can have one entry in each of the three."""

    kind: type[T]
    index: Index
    pk: str
    descending: bool = False

    def entry(self, position: str, *ids: object) -> IndexEntries:
        return {self.index: (self.pk.format(*ids), position)}

    def span(self, *ids: object) -> Span[T]:
        return Span(Range(self.pk.format(*ids), descending=self.descending), self.kind, self.index)
