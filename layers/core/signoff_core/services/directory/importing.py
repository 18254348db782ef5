"""Importing users and departments: check all, write page by page, and leave the receipt last."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.ports.table import TRANSACTION_ITEMS
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.directory import checks, tree, writer
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.directory.records import merged_department, merged_user
from signoff_core.services.receipts import earlier, once
from signoff_core.store.retry import transact
from signoff_core.wire.directory import DirectoryImportRequest, DirectoryImportResult, ImportCounts

R = TypeVar("R")


class Operation(NamedTuple):
    """What the receipt and the audit log call an import, and what each of its transactions checks first."""

    action: str = "import"
    resource: str | None = None
    precondition: Callable[[], None] = lambda: None


_IMPORT = Operation()


def run(call: Call, request: DirectoryImportRequest, operation: Operation = _IMPORT) -> DirectoryImportResult:
    name, target = f"directory.{operation.action}", operation.resource or ""
    if len(request.users) + len(request.departments) > limits.DIRECTORY_RECORDS:
        raise InvalidArgument(msg("directory.too_many", most=limits.DIRECTORY_RECORDS))
    # Pages are written before the receipt, so a replay has to be noticed first, or it would undo later imports.
    if first := earlier(call, name, target, DirectoryImportResult):
        return msgspec.structs.replace(first.result, deduplicated=True)
    checks.check(call, request.users, request.departments)
    result = _forecast(call, request)
    if request.dry_run:
        return result
    if request.departments:
        parents = tree.parents_after(call.session, request.departments)
        _write(call, operation, writer.department_page, tree.parents_first(request.departments, parents))
    _write(call, operation, writer.user_page, request.users)

    def finish() -> DirectoryImportResult:
        counts = {} if operation.resource else {"users": result.users, "departments": result.departments}
        audit.record(call, "directory", operation.action, operation.resource, **counts)
        return result

    outcome = once(call, name, target, DirectoryImportResult, finish)
    return msgspec.structs.replace(outcome.result, deduplicated=outcome.replayed)


def _write(call: Call, operation: Operation, page: Callable[[Call, Sequence[R]], int], records: Sequence[R]) -> None:
    def work(offer: Sequence[R]) -> int:
        operation.precondition()
        return page(call, offer)

    offered = TRANSACTION_ITEMS
    while records:
        done = transact(call.session, partial(work, records[:offered]), repeatable=True)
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
