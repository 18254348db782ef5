"""Finding users and departments by how their id, their name or its last word begins."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from signoff_core.model.people import Department, User
from signoff_core.services.common.pagination import bad_cursor, paginate
from signoff_core.services.directory.repository import BY_TERM, folded, search_terms
from signoff_core.store.session import Session
from signoff_core.wire.common import Page
from signoff_core.wire.directory import SearchQuery

E = TypeVar("E", User, Department)
T = TypeVar("T")

_DEPARTMENTS_PER_READ = 1000


def page(session: Session, kind: type[E], query: SearchQuery, view: Callable[[E], T | None]) -> Page[T]:
    """Matches by id come first. An entry that matches in several ways is listed once."""
    prefix = folded(query.q)
    indexes = BY_TERM[kind][: None if prefix else 1]

    def rows_after(position: str) -> Iterator[tuple[str, E | None]]:
        """A position is the index's letter and a position in that index."""
        letters = "".join(index.index for index in indexes)
        if position and position[0] not in letters:
            raise bad_cursor()
        first = letters.index(position[0]) if position else 0
        for term, index in enumerate(indexes[first:], first):
            span = index.span().starting_with(prefix).after(position[1:] if term == first else "")
            for place, entry in span.skipping_damaged().rows(session, query.limit + 1):
                yield index.index + place, entry if _first_match(entry, prefix) == term else None

    return paginate(query, rows_after, lambda entry: view(entry) if entry else None)


def all_departments(session: Session) -> Iterator[Department]:
    return BY_TERM[Department][0].span().records(session, _DEPARTMENTS_PER_READ)


def matches(entry: User | Department, q: str) -> bool:
    return _first_match(entry, folded(q)) is not None


def _first_match(entry: User | Department, prefix: str) -> int | None:
    return next((number for number, term in enumerate(search_terms(entry)) if term.startswith(prefix)), None)
