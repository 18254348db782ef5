"""Moving a definition's running requests to one version, a request at a time. A refusal stops only its own."""

from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup, retirement, versions
from signoff_core.services.definitions.repository import VERSION_SUMMARIES, Definition
from signoff_core.services.instances import impartiality, visibility
from signoff_core.services.instances.repository import BY_DEFINITION
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.jobs.kind import BatchResult, Kind, finding, passing_over, titled
from signoff_core.services.jobs.repository import StoredJob
from signoff_core.services.migration import migrating, proving
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session
from signoff_core.wire.jobs import MigrationJob, Remark


def _authorise(call: Call, request: MigrationJob) -> None:
    definition = lookup.match(call.session, request.definition)
    if not call.caller.holds(Permission.INSTANCES_MANAGE) and not (
        definition and visibility.manages(call, definition.id)
    ):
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
        names = [each.version for each in VERSION_SUMMARIES.span(definition.id).records(session)]
    sources = (catalog.load(session, definition.id, name).process for name in names if name != request.version)
    proving.check_map(request.node_map, sources, catalog.load(session, definition.id, request.version).process)


def _run_batch(session: Session, job: StoredJob, request: MigrationJob) -> BatchResult:
    entries = BY_DEFINITION.span(request.definition, "running").ascending().after(job.cursor).positions(session, 1)
    if not entries:
        return BatchResult(None)
    try:
        return _examine(session, job, request, entries[0])
    except Damaged as damaged:
        return passing_over(entries[0], entries[0], damaged)


def _examine(session: Session, job: StoredJob, request: MigrationJob, instance_id: str) -> BatchResult:
    transaction = InstanceTransaction.load_if_exists(session, instance_id)
    version = transaction.state.header.version if transaction and transaction.state.running else None
    if transaction is None or version in (None, request.version) or version != (request.from_version or version):
        return BatchResult(instance_id)
    old = transaction.run.process
    outcome, remarks = _migrate(transaction, job, request)
    header, remarks = transaction.state.header, titled(remarks, transaction.run.process, old)
    return BatchResult(header.id, 1, {outcome: 1}, [finding(header, outcome, remarks)])


def _migrate(transaction: InstanceTransaction, job: StoredJob, request: MigrationJob) -> tuple[str, list[Remark]]:
    if impartiality.is_own(transaction.state, job.user_id, job.token_owner):
        return "refused", [
            Remark("OWN_REQUEST").saying(impartiality.refusal(transaction.session, transaction.state).msg)
        ]
    before = transaction.run.process
    try:
        moves = migrating.apply(transaction, request.version, request.node_map, job.user_id)
    except proving.Refused as refusal:
        return "refused", [Remark(each.code, each.node_id).saying(each.msg) for each in refusal.problems]
    if not request.dry_run:
        transaction.save(job.credential_id)
    remarks = [
        Remark("moved", move.to_node).saying(msg("job.moved_from", step=before.nodes[move.from_node])) for move in moves
    ]
    return "migratable" if request.dry_run else "migrated", remarks


KIND = Kind(_authorise, _prepare, _run_batch)
