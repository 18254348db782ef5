"""Which version each sub-process node will call, and whether it may."""

from collections.abc import Mapping

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.problems import Problem
from signoff_core.process.nodes import Subprocess
from signoff_core.services.access.grants import allows_call
from signoff_core.services.call import Call
from signoff_core.services.definitions import access, catalog, lookup
from signoff_core.services.definitions.records import Definition, Version


def resolve(
    call: Call, parent: Definition | None, nodes: Mapping[str, Subprocess]
) -> tuple[dict[str, Version], list[Problem]]:
    """The children by node id. Each was checked when it was published and cannot change, so one level is enough."""
    targets = {
        node_id: (data.definition_id or "", None if data.version is None else str(data.version))
        for node_id, data in nodes.items()
    }
    call.session.prefetch(slot for ref, _ in targets.values() for slot in lookup.slots(ref))
    known: dict[tuple[str, str | None], Version] = {}
    problems = []
    for node_id, target in targets.items():
        try:
            known[target] = known.get(target) or _child(call, parent, *target)
        except InvalidArgument as error:
            problems.append(Problem(error.code, f"Node {node_id!r}: {error.message}", node_id))
    return {node_id: known[target] for node_id, target in targets.items() if target in known}, problems


def _child(call: Call, parent: Definition | None, ref: str, version: str | None) -> Version:
    child = _callable(call, parent, ref)
    name = child.latest_version if version is None else version
    found = catalog.stored_version(call.session, child.id, name or "")
    if found is None:
        lacks = "published version" if version is None else f"version {version[: limits.ID_CHARACTERS]!r}"
        raise InvalidArgument(f"{child.key!r} has no {lacks}. Publish it first", code="UNPUBLISHED_SUBPROCESS")
    if parent and parent.id in found.descendants:
        message = f"{child.key!r} calls {parent.key!r} in turn. No definition may appear twice in a call chain"
        raise InvalidArgument(message, code="RECURSIVE_CALL")
    if found.depth >= limits.SUBPROCESS_DEPTH:
        message = f"calling {child.key!r} passes the limit of {limits.SUBPROCESS_DEPTH} levels of sub-processes"
        raise InvalidArgument(message, code="CALL_TOO_DEEP")
    return found


def _callable(call: Call, parent: Definition | None, ref: str) -> Definition:
    child = lookup.match(call.session, ref)
    if child is None or child.deleted:
        raise InvalidArgument(f"there is no definition {ref!r} to call", code="UNKNOWN_SUBPROCESS")
    if parent and child.id == parent.id:
        raise InvalidArgument("a definition may not call itself. Draw a loop instead", code="RECURSIVE_CALL")
    if not (access.can_grant(call, child) or allows_call(call, child, parent.id if parent else None)):
        message = f"this definition may not call {child.key!r}. Ask a manager of {child.key!r} for a CALL grant"
        raise InvalidArgument(message, code="CALL_NOT_GRANTED")
    if child.disabled:
        raise InvalidArgument(f"{child.key!r} is disabled. Enable it first", code="DISABLED_SUBPROCESS")
    return child
