"""Migrating one instance, for a manager or a job."""

from collections.abc import Mapping

from msgspec import Struct

from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command, repeatable
from signoff_core.services.definitions import catalog, lookup, retirement, versions
from signoff_core.services.instances import impartiality, views, visibility
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.instances.visibility import Visibility
from signoff_core.services.migration import proving
from signoff_core.store.session import Session
from signoff_core.wire.migration import MigrationRequest, MigrationResult, StepMove


class _Done(Struct, frozen=True, array_like=True):
    seq: int
    from_version: str
    moves: list[StepMove]


def migrate(call: Call, instance_id: str, body: MigrationRequest) -> MigrationResult:
    session, state = call.session, views.find(call, instance_id)[0].state
    visibility.require_manager(call, state)
    impartiality.require(call, state)
    versions.usable(call, state.header.definition_id, body.version)
    if body.dry_run:
        (transaction, done), replayed = repeatable(_decide)(session, instance_id, body, call.caller.user_id), False
        instance = transaction.run.instance
    else:
        done, replayed = _migrate(call, instance_id, body)
        instance = instances.load_at(session, instance_id, done.seq) or views.find(call, instance_id)[0]
    shown = views.shown(session, instance, Visibility(instances.process_of(session, instance.state)))
    return MigrationResult(shown, done.from_version, done.moves, body.dry_run, replayed)


@command("instance.migrate", "{instance_id}")
def _migrate(call: Call, instance_id: str, body: MigrationRequest) -> _Done:
    transaction, done = _decide(call.session, instance_id, body, call.caller.user_id)
    audit.record(call, "instance", "migrate", f"instance/{instance_id}", version=body.version)
    transaction.save(call.caller.credential_id)
    return done


def _decide(
    session: Session, instance_id: str, body: MigrationRequest, actor: str | None
) -> tuple[InstanceTransaction, _Done]:
    transaction = InstanceTransaction.load(session, instance_id)
    old, header = transaction.run.process, transaction.state.header
    if header.version != body.version:
        proving.check_map(body.node_map, [old], catalog.load(session, header.definition_id, body.version).process)
    moves = apply(transaction, body.version, body.node_map, actor)
    return transaction, _Done(transaction.state.seq, header.version, moves)


def apply(
    transaction: InstanceTransaction, version: str, node_map: Mapping[str, str], actor: str | None
) -> list[StepMove]:
    session, header = transaction.session, transaction.state.header
    new = catalog.load(session, header.definition_id, version).process
    retirement.require_in_use(lookup.by_id(session, header.definition_id), version)
    history = (event for entry in instances.entries(session, header.id) for event in entry.events)
    return proving.move(transaction.run, new, version, node_map, actor, history)
