"""Starting an instance."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.engine import lifecycle
from signoff_core.engine.state import Header, Instance, RecordLink
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_ms
from signoff_core.process.graph import Process
from signoff_core.process.numbering import short_code
from signoff_core.process.starter import needs_starter
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup, retirement
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import attaching, numbers, receipts, starters
from signoff_core.services.instances.commands.base import instance_command
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.repository import BUSINESS_LOCKS, hashed
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.resources import binding
from signoff_core.store.session import Session
from signoff_core.wire.grants import Right
from signoff_core.wire.instances import StartRequest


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


@instance_command("instance.start", authorise=_authorise, stored=receipts.ON_START)
def start(call: Call, body: StartRequest) -> Instance:
    session = call.session
    definition = lookup.find(session, body.definition)
    instance_id, ticket = receipts.new_instance_id(call)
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
        started_by_credential=None if call.caller.user else call.caller.credential_id,
    )
    header = numbers.assign(session, process, header)
    if ticket and header.assigned_number:
        numbers.reserve(session, short_code(instance_id), instance_id)
    facts = StoredFacts.for_start(session, definition, instance_id)
    held, submitted = _input(call, header, body)
    transaction = InstanceTransaction(
        session, lifecycle.admit(process, header, submitted, session.now, facts, held), new=True
    )
    starters.check_data(call, transaction.run, held, submitted)
    attaching.attach_input(call, transaction.run, body.attachments, held)
    lifecycle.start(transaction.run, body.assignees)
    return transaction.save(call.caller.credential_id, ticket)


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
    if holder := BUSINESS_LOCKS.get(call.session, definition.id, hashed(body.business_key)):
        raise StateConflict(msg("request.business_key_taken"), instance_id=holder, field="business_key")
    return body.business_key


def _record(header: Header, body: StartRequest) -> RecordLink | None:
    if body.record_id is UNSET:
        return header.record
    if header.record is None:
        raise InvalidArgument(msg("request.record_without_collection"))
    return RecordLink(header.record.collection, body.record_id)


def _input(call: Call, header: Header, body: StartRequest) -> tuple[Json, Json]:
    """Return what the record held, if the instance starts on one, and the instance's input."""
    if header.record and body.record_id:
        held = binding.read_for_start(call.session, header.record.collection, body.record_id)
        return held, exact.merge_patch(held, body.input)
    return {}, body.input
