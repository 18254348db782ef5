"""Starting a request."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.engine import lifecycle
from signoff_core.engine.state import Header, RecordLink
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_ms
from signoff_core.process.graph import Process
from signoff_core.process.starter import needs_starter
from signoff_core.services import collections
from signoff_core.services.access.grants import Right, allows
from signoff_core.services.call import Call
from signoff_core.services.definitions import catalog, lookup, retirement
from signoff_core.services.definitions.records import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.requests import attaching, commands, slots, starters
from signoff_core.services.requests.changes import Change
from signoff_core.services.requests.facts import StoredFacts
from signoff_core.store.session import Session
from signoff_core.store.slots import ordered_id
from signoff_core.wire.requests import InstanceResult, StartRequest


def start(call: Call, body: StartRequest) -> InstanceResult:
    _authorise(call, body)
    instance_id = ordered_id(call.session.now)
    return commands.commit(call, "instance.start", "", lambda: _begin(call, body, instance_id))


def latest_version(definition: Definition) -> str:
    if definition.latest_version is None:
        raise StateConflict(msg("request.unpublished", process=definition))
    return definition.latest_version


def header_for(definition: Definition, version: str, process: Process, instance_id: str, starter: str | None) -> Header:
    collection = process.specification.input_type.collection
    return Header(
        id=instance_id,
        definition_id=definition.id,
        definition=definition.key,
        version=version,
        title=definition.title,
        starter=starter,
        templated_title=bool(process.specification.settings.title_template),
        record=RecordLink(collection, instance_id) if collection else None,
    )


def _authorise(call: Call, body: StartRequest) -> None:
    caller = call.caller
    if caller.user is None:
        caller.require(Permission.INSTANCES_START)
        return
    if body.starter and body.starter != caller.user_id:
        raise PermissionDenied(msg("request.start_as_other"))
    definition = lookup.match(call.session, body.definition)
    if definition and not definition.deleted and not allows(call, definition, Right.START):
        raise PermissionDenied(msg("request.may_not_start", process=definition))
    # The starter sees the whole record.
    if body.record_id and not caller.holds(Permission.INSTANCES_READ):
        caller.require(Permission.INSTANCES_START)


def _begin(call: Call, body: StartRequest, instance_id: str) -> Change:
    session = call.session
    definition = lookup.find(session, body.definition)
    if definition.disabled:
        raise StateConflict(msg("request.process_disabled", process=definition))
    version = body.version or latest_version(definition)
    process = catalog.load(session, definition.id, version).process
    starters.check_version(call, definition, version)
    retirement.require_in_use(definition, version)
    starters.check_title(call, process, body.title)
    header = header_for(definition, version, process, instance_id, _starter(call, body, definition, process))
    header = replace(
        header,
        title=body.title or header.title,
        templated_title=header.templated_title and not body.title,
        business_key=_free_business_key(call, definition, body),
        record=_record(header, body),
        retain_until=None if body.retain_until is UNSET else to_ms(body.retain_until),
    )
    facts = StoredFacts(session, definition.id, instance_id)
    held, submitted = _input(call, header, body)
    change = Change(session, lifecycle.admit(process, header, submitted, session.now, facts, held), new=True)
    starters.check_data(call, change.run, held, submitted)
    attaching.attach_input(call, change.run, body.attachments, held)
    lifecycle.start(change.run, body.assignees)
    return change


def _starter(call: Call, body: StartRequest, definition: Definition, process: Process) -> str | None:
    if call.caller.user:
        return call.caller.user.id
    if body.starter:
        starter = DirectoryReader(call.session).require_active(body.starter)
        starters.require_grant(call, definition, starter)
        return starter.id
    if any(map(needs_starter, _with_descendants(call.session, process))):
        raise InvalidArgument(msg("request.needs_starter"), field="starter")
    return None


def _with_descendants(session: Session, process: Process) -> Iterator[Process]:
    pending, seen = [process], set[tuple[str, str]]()
    while pending:
        yield (caller := pending.pop())
        called = {(child.definition_id, child.version) for child in caller.frozen.children.values()} - seen
        seen |= called
        pending += [catalog.load(session, *version).process for version in sorted(called)]


def _free_business_key(call: Call, definition: Definition, body: StartRequest) -> str | None:
    if body.business_key is UNSET:
        return None
    if holder := call.session.get(slots.business_lock(definition.id, body.business_key)):
        raise StateConflict(msg("request.business_key_taken"), instance_id=holder, field="business_key")
    return body.business_key


def _record(header: Header, body: StartRequest) -> RecordLink | None:
    if body.record_id is UNSET:
        return header.record
    if header.record is None:
        raise InvalidArgument(msg("request.record_without_collection"))
    return RecordLink(header.record.collection, body.record_id)


def _input(call: Call, header: Header, body: StartRequest) -> tuple[Json, Json]:
    """What the record held, if the request starts on one, and the request's input."""
    if header.record and body.record_id:
        held = collections.read_for_start(call.session, header.record.collection, body.record_id)
        return held, exact.merge_patch(held, body.input)
    return {}, body.input
