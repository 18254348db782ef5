"""Which version each sub-process node will call, and whether it may."""

from collections.abc import Mapping

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.nodes import Subprocess
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, catalog, lookup
from signoff_core.services.definitions.grants import allows_call
from signoff_core.services.definitions.repository import Definition, Version


def resolve(
    call: Call, parent: Definition | None, nodes: Mapping[str, Subprocess]
) -> tuple[dict[str, Version], list[Problem]]:
    """The children by node id. Each was checked when it was published and cannot change, so one level is enough."""
    targets = {
        node_id: (data.definition_id or "", None if data.version is None else str(data.version))
        for node_id, data in nodes.items()
    }
    lookup.prefetch(call.session, *(ref for ref, _ in targets.values()))
    known: dict[tuple[str, str | None], Version] = {}
    problems = []
    for node_id, target in targets.items():
        try:
            known[target] = known.get(target) or _child(call, parent, *target)
        except InvalidArgument as error:
            problems.append(Problem.of(error.code, msg("setting.of_node", at=node_id, fault=error.msg), node_id))
    return {node_id: known[target] for node_id, target in targets.items() if target in known}, problems


def _child(call: Call, parent: Definition | None, ref: str, version: str | None) -> Version:
    child = _callable(call, parent, ref)
    name = child.latest_version if version is None else version
    found = catalog.stored_version(call.session, child.id, name or "")
    if found is None:
        wanted = version and version[: limits.ID_CHARACTERS]
        raise InvalidArgument(
            msg("child.unpublished" if version is None else "child.no_version", process=child, version=wanted),
            code="UNPUBLISHED_SUBPROCESS",
        )
    if parent and parent.id in found.descendants:
        message = msg("child.cycle", process=child, parent=parent)
        raise InvalidArgument(message, code="RECURSIVE_CALL")
    if found.depth >= limits.SUBPROCESS_DEPTH:
        message = msg("child.too_deep", process=child, most=limits.SUBPROCESS_DEPTH)
        raise InvalidArgument(message, code="CALL_TOO_DEEP")
    return found


def _callable(call: Call, parent: Definition | None, ref: str) -> Definition:
    child = lookup.match(call.session, ref)
    if child is None or child.deleted:
        raise InvalidArgument(msg("child.unknown", ref=ref), code="UNKNOWN_SUBPROCESS")
    if parent and child.id == parent.id:
        raise InvalidArgument(msg("child.itself"), code="RECURSIVE_CALL")
    if not (access.can_grant(call, child) or allows_call(call, child, parent.id if parent else None)):
        message = msg("child.not_granted", process=child)
        raise InvalidArgument(message, code="CALL_NOT_GRANTED")
    if child.disabled:
        raise InvalidArgument(msg("child.disabled", process=child), code="DISABLED_SUBPROCESS")
    return child
