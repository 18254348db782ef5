"""Who sees an instance, and which of its fields."""

from collections.abc import Iterable
from itertools import islice

from msgspec import Struct

from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.tasks import TaskClosed
from signoff_core.engine.history import Entry
from signoff_core.engine.state import Header, State
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.process import shown_schemas, summaries
from signoff_core.process.graph import Node, Process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.ids import missing, part_id, split_id
from signoff_core.services.instances.repository import COPIES, HISTORY, OTHER_TASKS, STATES
from signoff_core.wire.grants import Right

_LATEST_ENTRIES = 10


class Visibility(Struct, frozen=True):
    process: Process
    nodes: tuple[Node, ...] | None = None
    """The steps at which the reader takes part, or None for a reader who sees every field."""

    def shows(self, field: str) -> bool:
        """A field is hidden from someone if every step of theirs hides it."""
        return self.nodes is None or any(self.process.shows(node, field) for node in self.nodes)

    def filtered(self, data: Json) -> Json:
        if self.nodes is None or not isinstance(data, dict):
            return data
        return {field: value for field, value in data.items() if self.shows(field)}

    def summary(self, data: Json) -> JsonObject:
        return summaries.visible(summaries.of(self.process, data), self.shows)

    def schema(self, main: JsonObject, others: Iterable[JsonObject] = ()) -> JsonObject:
        """Return the schema with the fields that the others add, and without the fields that are hidden."""
        return shown_schemas.of_fields(main, others, self.shows)


def reads_everything(call: Call) -> bool:
    return call.caller.holds(Permission.INSTANCES_READ) or call.caller.holds(Permission.INSTANCES_MANAGE)


def is_starter(call: Call, starter: str | None) -> bool:
    return starter is not None and call.caller.user_id == starter


def has_started(call: Call, header: Header) -> bool:
    """Return whether the caller is the instance's starter, or the program that started it."""
    caller = call.caller
    if caller.user:
        return caller.user.id == header.starter
    return header.started_by_credential is not None and header.started_by_credential == caller.credential_id


def manages(call: Call, definition_id: str) -> bool:
    if call.caller.holds(Permission.INSTANCES_MANAGE):
        return call.session.reaches(definition_id)
    definition = lookup.by_id(call.session, definition_id) if call.caller.user else None
    return definition is not None and allows(call, definition, Right.MANAGE)


def require_manager(call: Call, state: State) -> None:
    if not manages(call, state.header.definition_id):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_MANAGE))


def of(
    call: Call, state: State, *, takes_part: bool = False, history: Iterable[Entry] | None = None
) -> Visibility | None:
    """Return what the caller sees of the instance, or None if they may not see it.

    `takes_part` saves the reads where that is already known. The whole `history` stands in for the caller's rows,
    which leave the table when the instance is archived.
    """
    if not call.session.reaches(state.header.definition_id):
        return None
    process, user = instances.process_of(call.session, state), call.caller.user_id
    if reads_everything(call) or has_started(call, state.header):
        return Visibility(process)
    if user is None:
        return Visibility(process) if takes_part else None
    nodes = {task.node for task in state.tasks.values() if task.assignee == user}
    if not process.hides_fields and (nodes or takes_part):
        return Visibility(process)
    if manages(call, state.header.definition_id):
        return Visibility(process)
    nodes |= _nodes_in(history, user) if history is not None else _earlier_nodes(call, user, state)
    if not nodes and not takes_part:
        return None
    # A step that a migration has dropped shows nothing.
    known = tuple(process.nodes[node] for node in sorted(nodes) if node in process.nodes)
    return Visibility(process, known if process.hides_fields else None)


def visible_state(call: Call, part_id: str, noun: str) -> State:
    """Return the state of the instance to which a task or an incident belongs, if the caller may see it."""
    state = STATES.get(call.session, split_id(part_id, noun)[0])
    if state is None or of(call, state) is None:
        raise missing(noun, part_id)
    return state


def require(call: Call, state: State, noun: str, asked_for: str) -> Visibility:
    seen = of(call, state)
    if seen is None:
        raise missing(noun, asked_for)
    return seen


def _nodes_in(history: Iterable[Entry], user: str) -> set[str]:
    return {
        event.node_id or ""
        for entry in history
        for event in entry.events
        if (isinstance(event, TaskClosed) and event.assignee == user)
        or (isinstance(event, InstanceCopied) and event.user == user)
    }


def _earlier_nodes(call: Call, user: str, state: State) -> set[str]:
    session, instance_id = call.session, state.header.id
    tasks = {row.id: row.node_id for row in OTHER_TASKS.span(user).starting_with(instance_id).records(session)}
    nodes = {*tasks.values(), *COPIES.span(user).starting_with(instance_id).records(session)}
    # The relay may have yet to write the row of a vote. The state holds the vote, unless going back has just undone it.
    for visit in state.visits:
        if any(v.user == user and not v.skip and part_id(instance_id, v.task) not in tasks for v in visit.votes):
            nodes.add(visit.node)
    if state.last_return and not nodes:
        latest = HISTORY.span(instance_id).descending().records(session, _LATEST_ENTRIES)
        return _nodes_in(islice(latest, _LATEST_ENTRIES), user)
    return nodes
