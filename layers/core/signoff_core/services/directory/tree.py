"""The department tree and the reporting lines as they would be after an import."""

from collections.abc import Callable, Sequence
from graphlib import TopologicalSorter
from typing import TypeAlias, TypeVar

from msgspec import UNSET, UnsetType

from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.repository import REPORTING_LINES, TREE
from signoff_core.store.session import Session
from signoff_core.wire.directory import DepartmentRecord, UserRecord

Parents: TypeAlias = dict[str, str | None]
R = TypeVar("R", UserRecord, DepartmentRecord)


def parents_after(session: Session, records: Sequence[DepartmentRecord]) -> Parents:
    """Return the parent of each record, and of every department above them."""
    # Read first: whoever saves it later then knows that no parent read here has changed.
    TREE.get(session)
    read = DirectoryReader(session).departments
    return _upwards({each.id: each.parent for each in records}, lambda ids: {k: d.parent for k, d in read(ids).items()})


def managers_after(session: Session, records: Sequence[UserRecord]) -> Parents:
    """Return the manager of each record, and of everyone above them."""
    REPORTING_LINES.get(session)
    read = DirectoryReader(session).users
    return _upwards(
        {each.id: each.manager for each in records}, lambda ids: {k: u.manager for k, u in read(ids).items()}
    )


def _upwards(stated: dict[str, str | UnsetType | None], stored: Callable[[list[str]], Parents]) -> Parents:
    kept = stored([key for key, parent in stated.items() if parent is UNSET])
    parents = level = {key: kept.get(key) if parent is UNSET else parent or None for key, parent in stated.items()}
    while above := list({parent for parent in level.values() if parent and parent not in parents}):
        level = stored(above)
        parents.update(level)
    return parents


def cycles(parents: Parents) -> list[list[str]]:
    found = []
    seen: set[str] = set()
    for start in parents:
        path: list[str] = []
        at: str | None = start
        while at is not None and at not in seen:
            seen.add(at)
            path.append(at)
            at = parents.get(at)
        if at is not None and at in path:
            found.append(path[path.index(at) :])
    return found


def parents_first(records: Sequence[R], parents: Parents) -> list[R]:
    """Written in this order, the tree has no cycle at any point on the way."""
    by_id = {record.id: record for record in records}
    order = TopologicalSorter({child: [parent] if parent else [] for child, parent in parents.items()})
    return [by_id[key] for key in order.static_order() if key in by_id]
