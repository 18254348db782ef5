"""The dry run of a file of people or departments."""

from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.directory import importing
from signoff_core.sheets.batches import Plan
from signoff_core.sheets.roster import COLUMNS, Roster
from signoff_core.sheets.sources import sources_of
from signoff_core.wire.directory import (
    DirectoryFile,
    DirectoryFilePlan,
    DirectoryImportRequest,
    DirectoryImportResult,
    FileRemark,
    RecordProblem,
)


def plan(call: Call, file: DirectoryFile) -> DirectoryFilePlan:
    roster = Roster(file.columns)
    try:
        roster.read(sources_of(file.name, file.content, file.encoding or None), file.lists or "either")
        roster.check_mapping()
    except InvalidArgument as error:
        # With the headers in hand, a person can say what they mean.
        if "headers" not in error.details:
            raise
        roster.headers = {header: file.columns.get(header, "") for header in error.details["headers"]}
        roster.problems.append(error.msg)
    planned = Plan(roster)
    report = planned.carry_out(partial(_try, call), lambda batches, _: batches, dry_run=True)
    problems = planned.problems or ([] if planned.batches else [msg("sheets.nothing")])
    return DirectoryFilePlan(
        columns=roster.headers,
        fields=list(
            {field: None for kind, fields in COLUMNS.items() if file.lists in (UNSET, kind) for field in fields}
        ),
        notes=[FileRemark(**note.record()) for note in roster.notes[: limits.PAGE_ITEMS]],
        problems=[FileRemark(**problem.record()) for problem in problems[: limits.PAGE_ITEMS]],
        users=report.users,
        departments=report.departments,
        unknown_departments=report.unknown_departments,
        batches=[] if problems else [batch.request(dry_run=False) for batch in planned.batches],
    )


def _try(call: Call, request: DirectoryImportRequest) -> DirectoryImportResult | list[RecordProblem]:
    call.session.reset()
    try:
        return importing.run(replace(call, idempotency=None), request)
    except (InvalidArgument, PermissionDenied) as error:
        problems: list[RecordProblem] = error.details["problems"]
        return problems
