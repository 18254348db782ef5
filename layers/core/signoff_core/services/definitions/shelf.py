"""Things that a specification or a definition refers to by name: queues, forms, collections and the like."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from signoff_core.model import exact, limits
from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.ports.table import Range
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.store import paging
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.common import Page, PageQuery

T = TypeVar("T")

_PAGE_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True)
class Shelf(Generic[T]):
    noun: str
    kind: type[T]

    @property
    def span(self) -> Range:
        return Range(f"shelf|{self.noun}")

    def slot(self, name: str) -> Slot[T]:
        return Slot(self.span.pk, name, self.kind)

    def get(self, session: Session, name: str) -> T | None:
        return session.get(self.slot(name)) if 0 < len(name) <= limits.ID_CHARACTERS else None

    def find(self, session: Session, name: str) -> T:
        found = self.get(session, name)
        if found is None:
            raise self.missing(name)
        return found

    def missing(self, name: str) -> NotFound:
        return NotFound(msg("common.no_such", kind=self.noun, name=name[: limits.ID_CHARACTERS]))

    def page(self, session: Session, query: PageQuery) -> Page[T]:
        return Page(*paging.page(session, self.span, self.kind, query.limit, query.cursor))

    def add(self, call: Call, name: str, record: T) -> T:
        if self.get(call.session, name) is not None:
            raise StateConflict(msg("library.name_taken", kind=self.noun, name=name), field="name")
        return self.change(call, name, record, "create")

    def change(self, call: Call, name: str, record: T, action: str = "update") -> T:
        call.session.save(self.slot(name), record)
        audit.record(call, self.noun, action, f"{self.noun}/{name}")
        return record

    def remove(self, call: Call, name: str) -> None:
        self.find(call.session, name)
        call.session.delete(self.slot(name), guarded=True)
        audit.record(call, self.noun, "delete", f"{self.noun}/{name}")


def large_page(session: Session, span: Range, kind: type[T], query: PageQuery) -> Page[T]:
    """A page that ends early rather than pass the size of a Lambda reply."""
    items: list[T] = []
    size, last = 0, ""
    for row in session.walk(paging.resume(span, query.cursor), kind, query.limit + 1):
        if len(items) == query.limit or size > _PAGE_BYTES:
            return Page(items, paging.write_cursor(last))
        items.append(row.record)
        size, last = size + len(exact.dumps(row.record)), row.sk
    return Page(items, None)
