"""A roster as calls to the import route, and what the route says about them as messages about rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from msgspec import Struct, field
from msgspec.structs import replace

from signoff_core.model import exact, limits
from signoff_core.model.messages import Message, msg
from signoff_core.sheets.roster import Entry, Roster
from signoff_core.sheets.rows import at
from signoff_core.wire.directory import (
    DepartmentRecord,
    DirectoryImportRequest,
    DirectoryImportResult,
    ImportCounts,
    RecordList,
    RecordProblem,
    UserRecord,
)

Send: TypeAlias = Callable[[DirectoryImportRequest], DirectoryImportResult | list[RecordProblem]]
Progress: TypeAlias = Callable[[Sequence["Batch"], str], Iterable["Batch"]]

_ENVELOPE_BYTES = 64 * 1024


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

    def messages(self, problems: Sequence[RecordProblem]) -> list[Message]:
        entries = {"users": self.of("users"), "departments": self.of("departments")}
        return [at(entries[problem.records][problem.index].place, problem.msg) for problem in problems]


class Report(Struct):
    dry_run: bool
    users: ImportCounts = field(default_factory=lambda: ImportCounts(0, 0, 0))
    departments: ImportCounts = field(default_factory=lambda: ImportCounts(0, 0, 0))
    unknown_departments: list[str] = []
    problems: list[str] = []
    written: bool = False

    def add(self, result: DirectoryImportResult, coming: Iterable[str]) -> None:
        for total, more in ((self.users, result.users), (self.departments, result.departments)):
            total.created += more.created
            total.updated += more.updated
            total.unchanged += more.unchanged
        self.unknown_departments = sorted({*self.unknown_departments, *result.unknown_departments}.difference(coming))


class Plan:
    """Users go before the departments that they lead, and each entry after its manager or parent."""

    def __init__(self, roster: Roster) -> None:
        self.problems = list(roster.problems)
        self._users = self._distinct(roster.entries["users"])
        self._departments = self._distinct(roster.entries["departments"])
        self.batches = list(_batches([*self._parents_first(self._users), *self._parents_first(self._departments)]))

    def carry_out(self, send: Send, progress: Progress, *, dry_run: bool) -> Report:
        forecast = Report(dry_run)
        for batch in progress(self.batches, "Checking"):
            if result := self._rehearse(batch, send):
                forecast.add(result, self._departments)
        if self.problems:
            return Report(dry_run, problems=list(map(str, self.problems)))
        return forecast if dry_run else self._write(send, progress)

    def _write(self, send: Send, progress: Progress) -> Report:
        report = Report(dry_run=False)
        for batch in progress(self.batches, "Importing"):
            answer = send(batch.request(dry_run=False))
            if isinstance(answer, list):
                return replace(report, problems=list(map(str, batch.messages(answer))))
            report.add(answer, self._departments)
            report.written = True
        return report

    def _rehearse(self, batch: Batch, send: Send) -> DirectoryImportResult | None:
        """A dry run of one batch. What is wrong with it joins `problems`, unless an earlier batch will mend it."""
        answer = send(batch.request(dry_run=True))
        if isinstance(answer, list) and all(map(self._mended, answer)):
            answer = send(_without_references(batch.request(dry_run=True), answer))
        if isinstance(answer, DirectoryImportResult):
            return answer
        self.problems.extend(batch.messages([problem for problem in answer if not self._mended(problem)]))
        return None

    def _mended(self, problem: RecordProblem) -> bool:
        coming = {"unknown_leader": self._users, "unknown_manager": self._users, "unknown_parent": self._departments}
        return all(value in coming.get(problem.code, ()) for value in problem.values)

    def _distinct(self, entries: Sequence[Entry]) -> dict[str, Entry]:
        first: dict[str, Entry] = {}
        for entry in entries:
            earlier = first.setdefault(entry.record.id, entry)
            if earlier.record != entry.record:
                self.problems.append(at(entry.place, msg("sheets.repeated", id=entry.record.id, where=earlier.place)))
        return first

    def _parents_first(self, entries: dict[str, Entry]) -> list[Entry]:
        parents = {key: _above(entry.record) for key, entry in entries.items()}
        try:
            order = list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = error.args[1][1:]
            self.problems.extend(at(entries[key].place, msg("sheets.cycle", ids=cycle[:5])) for key in cycle)
            order = sorted(parents.keys() - set(cycle))
        return [entries[key] for key in order if key in entries]


def _above(record: UserRecord | DepartmentRecord) -> list[str]:
    parent = record.manager if isinstance(record, UserRecord) else record.parent
    return [parent] if parent else []


def _without_references(request: DirectoryImportRequest, problems: Sequence[RecordProblem]) -> DirectoryImportRequest:
    """An entry that names something not stored yet is certain to change. A new name counts the same way."""
    users, departments = list(request.users), list(request.departments)
    for problem in problems:
        if problem.records == "users":
            users[problem.index] = replace(users[problem.index], name=uuid4().hex, manager="")
        else:
            departments[problem.index] = DepartmentRecord(id=problem.id, name=uuid4().hex, parent="")
    return replace(request, users=users, departments=departments)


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
