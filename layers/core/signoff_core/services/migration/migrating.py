"""Migrating one request, for a manager or a job."""

from collections.abc import Mapping

from msgspec import Struct

from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.definitions import catalog, lookup, retirement, versions
from signoff_core.services.migration import moving
from signoff_core.services.receipts import once
from signoff_core.services.requests import changes, impartiality, sight, slots, storage, views
from signoff_core.services.requests.changes import Change
from signoff_core.services.requests.sight import Sight
from signoff_core.store.retry import transact
from signoff_core.wire.migration import MigrationRequest, MigrationResult, StepMove


class _Done(Struct, frozen=True, array_like=True):
    seq: int
    from_version: str
    moves: list[StepMove]


def migrate(call: Call, instance_id: str, body: MigrationRequest) -> MigrationResult:
    session, state = call.session, views.find(call, instance_id)[0].state
    sight.require_manager(call, state)
    impartiality.require(call, state)
    versions.usable(call, state.header.definition_id, body.version)

    def attempt() -> tuple[Change, _Done]:
        change = changes.begin(session, instance_id)
        if change is None:
            raise slots.missing("request", instance_id)
        old, header = change.run.process, change.state.header
        if header.version != body.version:
            moving.check_map(body.node_map, [old], catalog.load(session, header.definition_id, body.version).process)
        moves = apply(change, body.version, body.node_map, call.caller.user_id)
        return change, _Done(change.state.seq, header.version, moves)

    def work() -> _Done:
        change, done = attempt()
        audit.record(call, "instance", "migrate", f"instance/{instance_id}", version=body.version)
        change.save(call.caller.credential_id)
        return done

    if body.dry_run:
        (change, done), replayed = transact(session, attempt, repeatable=True), False
        request = change.run.request
    else:
        done, replayed = once(call, "instance.migrate", instance_id, _Done, work)
        request = storage.load_at(session, instance_id, done.seq) or views.find(call, instance_id)[0]
    shown = views.instance(session, request, Sight(storage.process_of(session, request.state)))
    return MigrationResult(shown, done.from_version, done.moves, body.dry_run, replayed)


def apply(change: Change, version: str, node_map: Mapping[str, str], actor: str | None) -> list[StepMove]:
    session, header = change.session, change.state.header
    new = catalog.load(session, header.definition_id, version).process
    retirement.require_in_use(lookup.by_id(session, header.definition_id), version)
    history = (event for entry in storage.entries(session, header.id) for event in entry.events)
    return moving.move(change.run, new, version, node_map, actor, history)
