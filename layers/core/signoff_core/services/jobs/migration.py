"""Moving a definition's running requests to one version, a request at a time. A refusal stops only its own."""

from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.ports.table import Range
from signoff_core.services.call import Call
from signoff_core.services.definitions import catalog, lookup, publishing, retirement, versions
from signoff_core.services.definitions.records import Definition
from signoff_core.services.jobs.records import Kind, StoredJob, Stride, titled
from signoff_core.services.migration import migrating, moving
from signoff_core.services.requests import changes, impartiality, sight, slots
from signoff_core.services.requests.changes import Change
from signoff_core.store.session import Session
from signoff_core.wire.definitions import VersionSummary
from signoff_core.wire.jobs import Finding, MigrationJob, Remark


def _authorise(call: Call, request: MigrationJob) -> None:
    definition = lookup.match(call.session, request.definition)
    if not call.caller.holds(Permission.INSTANCES_MANAGE) and not (definition and sight.manages(call, definition.id)):
        raise PermissionDenied(msg("auth.needs_manager", permission=Permission.INSTANCES_MANAGE))


def _prepare(call: Call, request: MigrationJob, job_id: str) -> MigrationJob:
    definition = lookup.match(call.session, request.definition)
    if definition is None:
        raise lookup.missing(request.definition)
    if request.from_version == request.version:
        raise InvalidArgument(msg("job.same_version"), field="version")
    versions.usable(call, definition.id, request.version)
    retirement.require_in_use(definition, request.version)
    _check_map(call.session, definition, request)
    return replace(request, definition=definition.id)


def _check_map(session: Session, definition: Definition, request: MigrationJob) -> None:
    if request.from_version:
        names = [catalog.load(session, definition.id, request.from_version).version]
    else:
        names = [row.record.version for row in session.walk(publishing.summaries_of(definition.id), VersionSummary)]
    sources = (catalog.load(session, definition.id, name).process for name in names if name != request.version)
    moving.check_map(request.node_map, sources, catalog.load(session, definition.id, request.version).process)


def _stride(session: Session, job: StoredJob, request: MigrationJob) -> Stride:
    span = Range(slots.of_definition(request.definition, "running").pk, above=job.cursor or None)
    entries = session.query_index(slots.BY_DEFINITION, span, 1)
    if not entries:
        return Stride(None)
    change = changes.begin(session, entries[0].sk)
    version = change.state.header.version if change and change.state.running else None
    if change is None or version in (None, request.version) or version != (request.from_version or version):
        return Stride(entries[0].sk)
    old = change.run.process
    outcome, remarks = _migrate(change, job, request)
    header, remarks = change.state.header, titled(remarks, change.run.process, old)
    return Stride(header.id, 1, {outcome: 1}, [Finding(header.id, header.title, outcome, remarks)])


def _migrate(change: Change, job: StoredJob, request: MigrationJob) -> tuple[str, list[Remark]]:
    if impartiality.is_own(change.state, job.user_id, job.token_owner):
        return "refused", [Remark("OWN_REQUEST").saying(impartiality.refusal(change.session, change.state).msg)]
    before = change.run.process
    try:
        moves = migrating.apply(change, request.version, request.node_map, job.user_id)
    except moving.Refused as refusal:
        return "refused", [Remark(each.code, each.node_id).saying(each.msg) for each in refusal.problems]
    if not request.dry_run:
        change.save(job.credential_id)
    remarks = [
        Remark("moved", move.to_node).saying(msg("job.moved_from", step=before.nodes[move.from_node])) for move in moves
    ]
    return "migratable" if request.dry_run else "migrated", remarks


KIND = Kind(_authorise, _prepare, _stride)
