"""The department tree as it would be after an import."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import TypeAlias

from signoff_core.services.directory.merging import merged_department
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.repository import TREE
from signoff_core.store.session import Session
from signoff_core.wire.directory import DepartmentRecord

Parents: TypeAlias = dict[str, str | None]


def parents_after(session: Session, records: Sequence[DepartmentRecord]) -> Parents:
    """The parent of each record, and of every department above them."""
    # Read first: whoever saves it later then knows that no parent read here has changed.
    TREE.get(session)
    reader = DirectoryReader(session)
    stored = reader.departments([record.id for record in records])
    parents = level = {record.id: merged_department(stored.get(record.id), record).parent for record in records}
    while above := [parent for parent in level.values() if parent and parent not in parents]:
        level = {department.id: department.parent for department in reader.departments(above).values()}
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


def parents_first(records: Sequence[DepartmentRecord], parents: Parents) -> list[DepartmentRecord]:
    """Written in this order, the tree has no cycle at any point on the way."""
    by_id = {record.id: record for record in records}
    order = TopologicalSorter({child: [parent] if parent else [] for child, parent in parents.items()})
    return [by_id[department_id] for department_id in order.static_order() if department_id in by_id]
