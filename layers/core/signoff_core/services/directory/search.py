"""Finding users and departments by how their id, their name or its last word begins."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator
from typing import TypeVar

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Department, User
from signoff_core.ports.table import Index, Key, Range
from signoff_core.store.paging import read_cursor, write_cursor
from signoff_core.store.session import Session, after
from signoff_core.store.slots import Slot
from signoff_core.wire.directory import SearchQuery

E = TypeVar("E", User, Department)

_INDEXES: tuple[Index, ...] = ("a", "b", "c")
_KEY_CHARACTERS = 240
_DEPARTMENTS_PER_READ = 1000


def index_keys(entry: User | Department) -> dict[Index, Key]:
    # The digest tells namesakes apart, so that a cursor can stop between them.
    digest = hashlib.sha256(entry.id.encode()).hexdigest()[:16]
    partition = _partition(type(entry))
    return {index: Key(partition, f"{term}\x01{digest}") for index, term in _terms(entry).items()}


def search(
    session: Session, kind: type[E], query: SearchQuery, wanted: Callable[[E], bool] = lambda _: True
) -> tuple[list[E], str | None]:
    """Matches by id come first. A page reads `limit` index entries, so repeats and `wanted` can leave it short."""
    prefix = _folded(query.q)
    indexes = _INDEXES if prefix else _INDEXES[:1]
    position = read_cursor(query.cursor) if query.cursor else indexes[0]
    phase = next((number for number, index in enumerate(indexes) if index == position[0]), None)
    if phase is None:
        raise InvalidArgument(msg("common.bad_cursor"))
    found: list[E] = []
    room, above = query.limit, position[1:]
    for index in indexes[phase:]:
        entries = session.query_index(index, Range(_partition(kind), prefix, above or None), room + 1)
        taken = entries[:room]
        for entry in session.get_many([Slot(key.pk, key.sk, kind) for _, key in taken]):
            if entry and _first_match(entry, prefix) == index and wanted(entry):
                found.append(entry)
        if len(entries) > room:
            return found, write_cursor(index + (taken[-1].sk if taken else ""))
        room, above = room - len(taken), ""
    return found, None


def all_departments(session: Session) -> Iterator[Department]:
    span = Range(_partition(Department))
    while entries := session.query_index(_INDEXES[0], span, _DEPARTMENTS_PER_READ):
        yield from filter(None, session.get_many([Slot(key.pk, key.sk, Department) for _, key in entries]))
        span = after(span, entries[-1].sk)


def matches(entry: User | Department, q: str) -> bool:
    return _first_match(entry, _folded(q)) is not None


def _first_match(entry: User | Department, prefix: str) -> Index | None:
    return next((index for index, term in _terms(entry).items() if term.startswith(prefix)), None)


def _terms(entry: User | Department) -> dict[Index, str]:
    terms: dict[Index, str] = {"a": _folded(entry.id), "b": _folded(entry.name)}
    words = terms["b"].split()
    return terms | {"c": words[-1]} if len(words) > 1 else terms


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()[:_KEY_CHARACTERS]


def _partition(kind: type[User | Department]) -> str:
    return "users" if kind is User else "departments"
