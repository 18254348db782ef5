"""Adding or changing one user or department: an import of one record, with a precondition.

A large change takes several transactions, and one whose reply was lost is run again. So each precondition passes
once the stored entry is already what the call asks for.
"""

from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common import preconditions
from signoff_core.services.common.call import Call
from signoff_core.services.directory import importing, lookups
from signoff_core.services.directory.merging import merged_department, merged_user
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.wire.directory import (
    DepartmentChanges,
    DepartmentRecord,
    DepartmentResult,
    DepartmentView,
    DirectoryImportRequest,
    UserChanges,
    UserRecord,
    UserResult,
    UserView,
)


def create_user(call: Call, record: UserRecord) -> UserResult:
    def precondition() -> None:
        if DirectoryReader(call.session).user(record.id) not in (None, merged_user(None, record)):
            raise _taken(record.id)

    edit = importing.Edit("create", f"user/{record.id}", precondition)
    result = importing.run(call, DirectoryImportRequest(users=[record]), edit)
    return UserResult(lookups.user(call, record.id), result.deduplicated)


def create_department(call: Call, record: DepartmentRecord) -> DepartmentResult:
    def precondition() -> None:
        if DirectoryReader(call.session).department(record.id) not in (None, merged_department(None, record)):
            raise _taken(record.id)

    edit = importing.Edit("create", f"department/{record.id}", precondition)
    result = importing.run(call, DirectoryImportRequest(departments=[record]), edit)
    return DepartmentResult(lookups.department(call, record.id), result.deduplicated)


def update_user(call: Call, user_id: str, changes: UserChanges) -> UserView:
    name = lookups.user(call, user_id).name if changes.name is UNSET else changes.name
    fields: dict[str, Any] = asdict(changes) | {"id": user_id, "name": name}
    record = UserRecord(**fields)

    def precondition() -> None:
        stored = DirectoryReader(call.session).user(user_id)
        if stored != merged_user(stored, record):
            _require_unchanged(call, lookups.user(call, user_id), name if changes.name is UNSET else None)

    edit = importing.Edit("update", f"user/{user_id}", precondition)
    importing.run(call, DirectoryImportRequest(users=[record]), edit)
    return lookups.user(call, user_id)


def update_department(call: Call, department_id: str, changes: DepartmentChanges) -> DepartmentView:
    name = lookups.department(call, department_id).name if changes.name is UNSET else changes.name
    fields: dict[str, Any] = asdict(changes) | {"id": department_id, "name": name}
    record = DepartmentRecord(**fields)

    def precondition() -> None:
        stored = DirectoryReader(call.session).department(department_id)
        if stored != merged_department(stored, record):
            _require_unchanged(call, lookups.department(call, department_id), name if changes.name is UNSET else None)

    edit = importing.Edit("update", f"department/{department_id}", precondition)
    importing.run(call, DirectoryImportRequest(departments=[record]), edit)
    return lookups.department(call, department_id)


def _require_unchanged(call: Call, current: UserView | DepartmentView, kept_name: str | None) -> None:
    """A record always states a name, so one that the call left out must not undo a rival's renaming."""
    preconditions.require_match(call, current)
    if kept_name not in (None, current.name):
        raise preconditions.changed(preconditions.etag_of(current))


def _taken(entry_id: str) -> StateConflict:
    return StateConflict(msg("editing.id_taken", id=entry_id), field="id")
