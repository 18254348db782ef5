"""Importing users and departments: check all, write page by page, and leave the receipt last."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.table import TRANSACTION_ITEMS
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import Operation, repeatable, stored_whole
from signoff_core.services.directory import checks, tree, writer
from signoff_core.services.directory.merging import merged_department, merged_user
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.store.session import Session
from signoff_core.wire.directory import DirectoryImportRequest, DirectoryImportResult, ImportCounts

R = TypeVar("R")


class Edit(NamedTuple):
    """What the receipt calls an import, and what each of its transactions checks first."""

    action: str = "import"
    resource: str | None = None
    precondition: Callable[[], None] = lambda: None


_IMPORT = Edit()


def run(call: Call, request: DirectoryImportRequest, edit: Edit = _IMPORT) -> DirectoryImportResult:
    operation = Operation(f"directory.{edit.action}", edit.resource or "", stored_whole(DirectoryImportResult))
    if len(request.users) + len(request.departments) > limits.DIRECTORY_RECORDS:
        raise InvalidArgument(msg("directory.too_many", most=limits.DIRECTORY_RECORDS))
    # Pages are written before the receipt, so a replay has to be noticed first, or it would undo later imports.
    if first := operation.earlier(call):
        return msgspec.structs.replace(first.result, deduplicated=True)
    checks.check(call, request.users, request.departments)
    result = _forecast(call, request)
    if request.dry_run:
        return result
    if request.departments:
        parents = tree.parents_after(call.session, request.departments)
        _write(call, edit, writer.department_page, tree.parents_first(request.departments, parents))
    managers = tree.managers_after(call.session, request.users)
    _write(call, edit, writer.user_page, tree.parents_first(request.users, managers))

    def finish(_: Call) -> DirectoryImportResult:
        if not edit.resource:
            audit.record(call, "directory", "import", None, users=result.users, departments=result.departments)
        return result

    outcome = operation.run(call, finish)
    return msgspec.structs.replace(outcome.result, deduplicated=outcome.replayed)


def _write(call: Call, edit: Edit, page: Callable[[Call, Sequence[R]], int], records: Sequence[R]) -> None:
    @repeatable
    def write_page(_: Session, offer: Sequence[R]) -> int:
        edit.precondition()
        return page(call, offer)

    offered = TRANSACTION_ITEMS
    while records:
        done = write_page(call.session, records[:offered])
        # A page reads all that it is offered, so offer little more than last fitted.
        records, offered = records[done:], done + done // 4 + 1


def _forecast(call: Call, request: DirectoryImportRequest) -> DirectoryImportResult:
    reader = DirectoryReader(call.session)
    stated = {record.id for record in request.departments}
    named = {record.department for record in request.users if record.department}
    users = reader.users([record.id for record in request.users])
    departments = reader.departments([*stated, *named])
    return DirectoryImportResult(
        users=_counts((old := users.get(each.id), merged_user(old, each)) for each in request.users),
        departments=_counts(
            (was := departments.get(each.id), merged_department(was, each)) for each in request.departments
        ),
        unknown_departments=sorted(named.difference(stated, departments))[: limits.PAGE_ITEMS],
        dry_run=request.dry_run,
        deduplicated=False,
    )


def _counts(changes: Iterable[tuple[R | None, R]]) -> ImportCounts:
    counts = ImportCounts(0, 0, 0)
    for before, after in changes:
        if before is None:
            counts.created += 1
        elif before != after:
            counts.updated += 1
        else:
            counts.unchanged += 1
    return counts
