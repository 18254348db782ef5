"""Where the directory is kept."""

import hashlib
import unicodedata
from typing import Any

from signoff_core.model.people import Department, Membership, User
from signoff_core.store.items import Items, NamedIndex
from signoff_core.store.keys import IndexEntries

_TERM_CHARACTERS = 240


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()[:_TERM_CHARACTERS]


def search_terms(entry: User | Department) -> list[str]:
    """Return the entry's id, its name, and the last word of a name that has several."""
    name = folded(entry.name)
    return [folded(entry.id), name, *name.split()[1:][-1:]]


BY_TERM: dict[type, list[NamedIndex[Any]]] = {
    kind: [NamedIndex(kind, "a", pk), NamedIndex(kind, "b", pk), NamedIndex(kind, "c", pk)]
    for kind, pk in ((User, "users"), (Department, "departments"))
}
"""For users and for departments, an index for each of the search terms."""
BY_LABEL = NamedIndex(bool, "a", "catalogue|{0}")
"""The member rows of one kind, each under the name of its role, post or group."""


def _by_term(entry: User | Department, _: str) -> IndexEntries:
    # The digest tells namesakes apart, so that a cursor can stop between them.
    digest = hashlib.sha256(entry.id.encode()).hexdigest()[:16]
    entries: IndexEntries = {}
    for index, term in zip(BY_TERM[type(entry)], search_terms(entry), strict=False):
        entries |= index.entry(f"{term}\x01{digest}")
    return entries


def _by_label(_: bool, kind: Membership, name: str, user_id: str) -> IndexEntries:
    return {} if kind == "dept" else BY_LABEL.entry(name, kind)


USERS = Items(User, "user|{0}", indexed=_by_term)
DEPARTMENTS = Items(Department, "department|{0}", indexed=_by_term)
MEMBERS = Items(bool, "members|{0}|{1}", "{2}", indexed=_by_label)
"""One row for each active member, by the kind of membership, its name and the user's id."""
MEMBER_BACKLOGS = Items(list[tuple[Membership, str]], "user|{0}", "backlog")
"""The member rows that are still to be corrected, when a user's change did not fit in one transaction."""
TREE = Items(int, "department-tree")
"""Written with every change of a parent, so that two imports cannot close a cycle between them."""
REPORTING_LINES = Items(int, "reporting-lines")
"""The same for every change of a manager."""
