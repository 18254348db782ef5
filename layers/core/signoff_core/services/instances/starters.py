"""What a starter may not choose. A program may, since it acts for the company and not for one applicant."""

from collections.abc import Iterator

from msgspec.structs import replace

from signoff_core.conditions.shapes import Shape
from signoff_core.engine.run import Run
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.process import read_only
from signoff_core.process.graph import Process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.resources import binding
from signoff_core.store.session import Session
from signoff_core.wire.grants import Right


def require_grant(call: Call, definition: Definition, starter: User) -> None:
    """For a starter whom a program names."""
    if not allows(replace(call, caller=replace(call.caller, user=starter)), definition, Right.START):
        message = msg("access.starter_not_granted", user=starter.id, process=definition.key)
        raise PermissionDenied(message, field="starter")


def check_version(call: Call, definition: Definition, version: str) -> None:
    if not call.caller.is_program and version != definition.latest_version:
        message = msg("access.not_latest", version=version, latest=definition.latest_version)
        raise PermissionDenied(message, latest_version=definition.latest_version)


def check_title(call: Call, process: Process, title: str) -> None:
    if title and not call.caller.is_program and process.specification.settings.title_template:
        raise InvalidArgument(msg("access.templated_title"), field="title")


def check_data(call: Call, run: Run, before: Json, after: Json) -> None:
    """`before` is what the instance held already: a record's fields, or the data of a returned instance."""
    if call.caller.is_program or not isinstance(after, dict):
        return
    schema = run.schema()
    read_only.require_unchanged(schema, before, after)
    for theirs, declared in _handed_on(call.session, run.process, schema):
        read_only.require_unchanged(theirs, _without(before, declared), _without(after, declared))


def _handed_on(session: Session, process: Process, schema: JsonObject | None) -> Iterator[tuple[JsonObject, set[str]]]:
    """The schemas of the sub-processes that are given the whole data, each with the fields that its callers declare.

    A caller that declares a field decides who writes it. Any other field would reach the sub-process unchecked.
    """
    pending = [(process, schema, set[str]())]
    seen: set[tuple[str, str, frozenset[str]]] = set()
    for caller, own, above in pending:
        for node_id, called in caller.frozen.children.items():
            settings = caller.nodes[node_id].data.call
            declared = above | Shape(own or {}).names_at(())
            key = called.definition_id, called.version, frozenset(declared)
            if settings and settings.inputs is None and key not in seen:
                seen.add(key)
                child = catalog.load(session, called.definition_id, called.version).process
                collection = child.specification.input_type.collection
                theirs = binding.schema_of(session, collection) if collection else child.schema
                pending.append((child, theirs, declared))
                if theirs:
                    yield theirs, declared


def _without(data: JsonObject, fields: set[str]) -> JsonObject:
    return {field: value for field, value in data.items() if field not in fields}
