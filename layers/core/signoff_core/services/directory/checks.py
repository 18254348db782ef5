"""Everything that is wrong with an import, found before any of it is written."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import LANGUAGE_TAG, User
from signoff_core.model.times import zone_names
from signoff_core.services.common import permissions
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.directory import tree
from signoff_core.services.directory.merging import gained, merged_user
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.wire.directory import DepartmentRecord, RecordList, RecordProblem, UserRecord

_NOT_HELD = "permission_not_held"
_EMAIL = re.compile(r'[^\s@<>()\[\],;:"\\]+@[^\s@<>()\[\],;:"\\]+')
_SHOWN = 5
_LONGEST_ATTRIBUTE = 256


class _Fault(NamedTuple):
    """It is a problem if it has values."""

    code: str
    text: Message
    values: Sequence[str]


def check(call: Call, users: Sequence[UserRecord], departments: Sequence[DepartmentRecord]) -> None:
    problems = [*_user_problems(call, users), *_department_problems(call, users, departments)]
    if problems:
        refusal = PermissionDenied if all(problem.code == _NOT_HELD for problem in problems) else InvalidArgument
        named = [
            msg("directory.record", records=each.records, index=each.index, id=each.id, fault=each.msg)
            for each in problems[:_SHOWN]
        ]
        more = len(problems) - len(named)
        raise refusal(
            msg("directory.refused_more" if more else "directory.refused", named=named, more=more), problems=problems
        )


def _user_problems(call: Call, users: Sequence[UserRecord]) -> Iterator[RecordProblem]:
    stored = DirectoryReader(call.session).users([record.id for record in users])
    managers = tree.managers_after(call.session, users)
    cycle_of = {member: cycle for cycle in tree.cycles(managers) for member in cycle}

    def faults(record: UserRecord) -> Iterator[_Fault]:
        yield from _user_faults(call.caller, stored.get(record.id), record)
        if record.manager and record.manager not in managers:
            yield _Fault("unknown_manager", msg("directory.unknown_manager"), [record.manager])
        yield _Fault("manager_cycle", msg("directory.manager_cycle"), cycle_of.get(record.id, [])[: 2 * _SHOWN])

    return _problems("users", users, [faults(record) for record in users])


def _user_faults(caller: Caller, stored: User | None, record: UserRecord) -> Iterator[_Fault]:
    user = merged_user(stored, record)
    yield _unnameable([user.id, *user.roles, *user.posts, *user.groups])
    yield _unnameable_department(user.department)
    if user.email and not _EMAIL.fullmatch(user.email):
        yield _Fault("invalid_email", msg("directory.invalid_email"), [user.email])
    if user.locale and not LANGUAGE_TAG.fullmatch(user.locale):
        yield _Fault("invalid_locale", msg("directory.invalid_locale"), [user.locale])
    if user.timezone and user.timezone not in zone_names():
        yield _Fault("invalid_timezone", msg("directory.invalid_timezone"), [user.timezone])
    yield _Fault(
        "unknown_permission", msg("directory.unknown_permission"), permissions.unknown(record.permissions or ())
    )
    yield _Fault(
        "invalid_attribute", msg("directory.attribute_name"), [n for n in user.attributes if not n.isidentifier()]
    )
    unfit = [name for name, value in user.attributes.items() if not _is_attribute(value)]
    yield _Fault("invalid_attribute", msg("directory.attribute_value", most=_LONGEST_ATTRIBUTE), unfit)
    most = limits.USER_ATTRIBUTES
    yield _Fault("invalid_attribute", msg("directory.attribute_count", most=most), list(user.attributes)[most:])
    withheld = sorted(map(str, gained(stored, user) - caller.permissions))
    yield _Fault(_NOT_HELD, msg("directory.permission_withheld"), withheld)


def _is_attribute(value: object) -> bool:
    return len(value) <= _LONGEST_ATTRIBUTE if isinstance(value, str) else isinstance(value, int | Decimal)


def _department_problems(
    call: Call, users: Sequence[UserRecord], departments: Sequence[DepartmentRecord]
) -> Iterator[RecordProblem]:
    if not departments:
        return iter(())
    parents = tree.parents_after(call.session, departments)
    cycle_of = {member: cycle for cycle in tree.cycles(parents) for member in cycle}
    leaders = [leader for record in departments for leader in record.leaders or ()]
    people = {record.id for record in users}.union(DirectoryReader(call.session).users(leaders))

    def faults(record: DepartmentRecord) -> Iterator[_Fault]:
        yield _unnameable_department(record.id)
        if record.parent and record.parent not in parents:
            yield _Fault("unknown_parent", msg("directory.unknown_parent"), [record.parent])
        yield _Fault(
            "unknown_leader",
            msg("directory.unknown_leader"),
            [each for each in record.leaders or () if each not in people],
        )
        yield _Fault("department_cycle", msg("directory.cycle"), cycle_of.get(record.id, [])[: 2 * _SHOWN])

    return _problems("departments", departments, [faults(record) for record in departments])


def _problems(
    where: RecordList, records: Sequence[UserRecord | DepartmentRecord], faults: Sequence[Iterator[_Fault]]
) -> Iterator[RecordProblem]:
    first: dict[str, int] = {}
    for index, (record, found) in enumerate(zip(records, faults, strict=True)):
        if first.setdefault(record.id, index) != index:
            message = msg("directory.duplicate", records=where, index=first[record.id])
            yield RecordProblem.of("duplicate_id", message, where, index, record.id, [record.id])
        if not record.name.strip():
            yield RecordProblem.of("empty_name", msg("directory.empty_name"), where, index, record.id, [record.name])
        for code, text, values in found:
            if values:
                message = msg(
                    "directory.values_more" if len(values) > _SHOWN else "directory.values",
                    fault=text,
                    values=values[:_SHOWN],
                )
                yield RecordProblem.of(code, message, where, index, record.id, list(values))


def _unnameable(ids: Sequence[str]) -> _Fault:
    bad = [each for each in ids if "," in each or each != each.strip()]
    return _Fault("invalid_id", msg("directory.id_comma"), bad)


def _unnameable_department(department_id: str | None) -> _Fault:
    if department_id and ":" in department_id:
        return _Fault("invalid_id", msg("directory.id_colon"), [department_id])
    return _unnameable([department_id] if department_id else [])
