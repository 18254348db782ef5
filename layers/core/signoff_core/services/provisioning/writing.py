"""How SCIM changes the directory: by an import, so that it is checked, audited and handed over like any other."""

import re
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.directory import importing
from signoff_core.services.sessions import accounts
from signoff_core.wire.directory import DirectoryImportRequest

_UNFIT = re.compile(r"[/?#%,:|\x00-\x1f\x7f]")


def as_id(text: str) -> str:
    """Return the text in a form that a path and an assignee rule can both hold."""
    return _UNFIT.sub("-", text)[: limits.ID_CHARACTERS].strip().lstrip(".") or "-"


def apply(
    call: Call,
    resource: str,
    users: Sequence[JsonObject],
    departments: Sequence[JsonObject] = (),
    precondition: Callable[[], None] = lambda: None,
) -> None:
    try:
        request = exact.convert({"users": users, "departments": departments}, DirectoryImportRequest)
    except msgspec.ValidationError as error:
        raise InvalidArgument(msg("scim.invalid", text=str(error))) from None
    # An import cannot give a permission that its caller lacks, and this caller has none.
    powerless = replace(call, caller=replace(call.caller, permissions=frozenset()))
    with accounts.changing(call, {record.id: record for record in request.users}):
        importing.run(powerless, request, importing.Edit("provision", resource, precondition))
