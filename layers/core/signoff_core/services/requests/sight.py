"""Who sees a request, and which of its fields."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskClosed
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Copy
from signoff_core.services.access.grants import Right, allows
from signoff_core.services.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.requests import shown_schemas, slots, storage


@dataclass(frozen=True, slots=True)
class Sight:
    process: Process
    nodes: tuple[Node, ...] | None = None
    """Where the reader takes part; None for one who sees every field."""

    def shows(self, field: str) -> bool:
        """A field is hidden from someone if every step of theirs hides it."""
        return self.nodes is None or any(self._shows_at(node, field) for node in self.nodes)

    def filtered(self, data: Json) -> Json:
        if self.nodes is None or not isinstance(data, dict):
            return data
        return {field: value for field, value in data.items() if self.shows(field)}

    def schema(self, main: JsonObject, others: Iterable[JsonObject] = ()) -> JsonObject:
        """The schema with the fields that the others add, and without the fields that are hidden."""
        return shown_schemas.of_fields(main, others, self.shows)

    def _shows_at(self, node: Node, field: str) -> bool:
        access = self.process.permissions_at(node).get(field)
        if access is None and isinstance(node.data, Copy) and node.data.form_definition_id:
            return field in self.process.form_fields(node)
        return access != "hidden"


def reads_everything(call: Call) -> bool:
    return call.caller.holds(Permission.INSTANCES_READ) or call.caller.holds(Permission.INSTANCES_MANAGE)


def manages(call: Call, definition_id: str) -> bool:
    if call.caller.holds(Permission.INSTANCES_MANAGE):
        return True
    definition = lookup.by_id(call.session, definition_id) if call.caller.user else None
    return definition is not None and allows(call, definition, Right.MANAGE)


def require_manager(call: Call, state: State) -> None:
    if not manages(call, state.header.definition_id):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_MANAGE))


def of(call: Call, state: State, *, takes_part: bool = False, history: Sequence[Entry] = ()) -> Sight | None:
    """None for a caller who may not see the request.

    `takes_part` saves the reads where that is already known. The whole `history` stands in for the caller's rows,
    which leave the table when the request is archived.
    """
    process, user = storage.process_of(call.session, state), call.caller.user_id
    if reads_everything(call) or (user is not None and user == state.header.starter):
        return Sight(process)
    if user is None:
        return Sight(process) if takes_part else None
    nodes = {task.node for task in state.tasks.values() if task.assignee == user}
    if not process.hides_fields and (nodes or takes_part):
        return Sight(process)
    if manages(call, state.header.definition_id):
        return Sight(process)
    nodes |= _nodes_in(history, user) if history else _earlier_nodes(call, user, state.header.id)
    if not nodes and not takes_part:
        return None
    # A step that a migration has dropped shows nothing.
    known = tuple(process.nodes[node] for node in sorted(nodes) if node in process.nodes)
    return Sight(process, known if process.hides_fields else None)


def require(call: Call, state: State | None, what: str, asked_for: str) -> Sight:
    sight = state and of(call, state)
    if not sight:
        raise slots.missing(what, asked_for)
    return sight


def _nodes_in(history: Sequence[Entry], user: str) -> set[str]:
    return {
        event.node_id or ""
        for entry in history
        for event in entry.events
        if (isinstance(event, TaskClosed) and event.assignee == user)
        or (isinstance(event, InstanceCopied) and event.user == user)
    }


def _earlier_nodes(call: Call, user: str, instance_id: str) -> set[str]:
    tasks = call.session.walk(replace(slots.other_tasks(user), prefix=instance_id), slots.TaskRow)
    copies = call.session.walk(replace(slots.copies(user), prefix=instance_id), str)
    return {*(row.record.node_id for row in tasks), *(row.record for row in copies)}
