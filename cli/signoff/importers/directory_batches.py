"""A roster as calls to the import route, and what the route says about them as messages about rows."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from signoff.importers.directory import Entry, Roster
from signoff_core.model import exact, limits
from signoff_core.wire.directory import DepartmentRecord, DirectoryImportRequest, RecordList, RecordProblem, UserRecord

_ENVELOPE_BYTES = 1024


class Batch(NamedTuple):
    entries: list[Entry]

    def of(self, kind: RecordList) -> list[Entry]:
        return [entry for entry in self.entries if isinstance(entry.record, UserRecord) == (kind == "users")]

    def request(self, *, dry_run: bool) -> DirectoryImportRequest:
        records = [entry.record for entry in self.entries]
        return DirectoryImportRequest(
            users=[record for record in records if isinstance(record, UserRecord)],
            departments=[record for record in records if isinstance(record, DepartmentRecord)],
            dry_run=dry_run,
        )


class Plan:
    """Users go before the departments that they lead, and a department after its parent."""

    def __init__(self, roster: Roster) -> None:
        self.problems = list(roster.problems)
        self._users = self._distinct(roster.entries["users"])
        self.departments = self._distinct(roster.entries["departments"])
        self.batches = list(_batches([*self._users.values(), *self._parents_first()]))

    def note(self, batch: Batch, problems: Sequence[RecordProblem]) -> bool:
        """Keep the problems of a dry run, but not those that another batch will mend. Says whether any was kept."""
        coming = {"unknown_leader": self._users, "unknown_parent": self.departments}
        entries = {"users": batch.of("users"), "departments": batch.of("departments")}
        kept = [
            f"{entries[problem.records][problem.index].where}: {problem.message}"
            for problem in problems
            if any(value not in coming.get(problem.code, ()) for value in problem.values)
        ]
        self.problems.extend(kept)
        return bool(kept)

    def _distinct(self, entries: Sequence[Entry]) -> dict[str, Entry]:
        first: dict[str, Entry] = {}
        for entry in entries:
            earlier = first.setdefault(entry.record.id, entry)
            if earlier.record != entry.record:
                self.problems.append(f"{entry.where}: {entry.record.id!r} is also at {earlier.where}, and differs")
        return first

    def _parents_first(self) -> list[Entry]:
        parents = {
            key: [entry.record.parent] if isinstance(entry.record, DepartmentRecord) and entry.record.parent else []
            for key, entry in self.departments.items()
        }
        try:
            order = list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1][1:]
            shown = ", ".join(map(repr, cycle[:5]))
            self.problems.extend(f"{self.departments[key].where}: the parents form a cycle: {shown}" for key in cycle)
            order = sorted(parents.keys() - set(cycle))
        return [self.departments[key] for key in order if key in self.departments]


def _batches(entries: Sequence[Entry]) -> Iterator[Batch]:
    batch: list[Entry] = []
    size = _ENVELOPE_BYTES
    for entry in entries:
        more = len(exact.dumps(entry.record)) + 1
        if len(batch) == limits.DIRECTORY_RECORDS or size + more > limits.BODY_BYTES:
            yield Batch(batch)
            batch, size = [], _ENVELOPE_BYTES
        batch.append(entry)
        size += more
    if batch:
        yield Batch(batch)
