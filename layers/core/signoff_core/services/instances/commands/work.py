"""Workers leasing from queues."""

import random
import secrets
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice

from msgspec import Struct

from signoff_core.engine import flow
from signoff_core.engine.state import Instance
from signoff_core.engine.steps import work
from signoff_core.model.errors import SignoffError
from signoff_core.model.messages import msg, verbatim
from signoff_core.model.times import sortable, to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import MOST_ROWS_READ
from signoff_core.services.common.runner import command
from signoff_core.services.instances import attaching, views
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.ids import missing, part_id, split_id
from signoff_core.services.instances.repository import QUEUED_WORK, STATES
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.services.resources import queues
from signoff_core.store.codec import Damaged
from signoff_core.store.ids import ID_LENGTH
from signoff_core.store.session import Session
from signoff_core.wire.work import Completion, Extension, Lease, Work, WorkFailure, WorkResult

_CANDIDATES = 10


class _Leased(Struct, frozen=True, array_like=True):
    instance_id: str
    seq: int
    visit: int


class _Reported(Struct, frozen=True, array_like=True):
    queue: str
    due: int | None


class _NoWork(SignoffError):
    """An empty poll writes nothing, not even a receipt."""


def lease(call: Call, queue: str) -> Lease:
    queues.require(call, queue)
    try:
        leased, replayed = _lease(call, queue, secrets.token_hex(16), count())
    except _NoWork:
        return Lease(None, False)
    instance = instances.load_at(call.session, leased.instance_id, leased.seq)
    return Lease(_view(instance, leased.visit) if instance else None, replayed)


@command("work.lease", "{queue}")
def _lease(call: Call, queue: str, nonce: str, attempts: Iterator[int]) -> _Leased:
    available = QUEUED_WORK.span(queue).below(sortable(call.session.now + 1))
    queued = available.skipping_damaged().records(call.session, _CANDIDATES)
    if call.session.definitions is not None:
        queued = (work_id for work_id in islice(queued, MOST_ROWS_READ) if _is_reached(call.session, work_id))
    candidates = list(islice(queued, _CANDIDATES))
    if next(attempts):
        # Whoever lost a race for the oldest would lose the next to the same workers.
        random.shuffle(candidates)
    for work_id in candidates:
        instance_id, visit = split_id(work_id, "work")
        with suppress(Damaged):
            transaction = InstanceTransaction.load_if_exists(call.session, instance_id)
            if transaction and work.lease(transaction.run, visit, nonce):
                return _Leased(instance_id, transaction.save(call.caller.credential_id).state.seq, visit)
    raise _NoWork(msg("work.none", queue=queue))


def _is_reached(session: Session, work_id: str) -> bool:
    with suppress(Damaged):
        state = STATES.get(session, work_id[:ID_LENGTH])
        return state is not None and session.reaches(state.header.definition_id)
    return False


def report(call: Call, work_id: str, name: str, body: Completion | WorkFailure | Extension) -> WorkResult:
    reported, replayed = _report(call, work_id, name, body)
    _require_scope(call, reported.queue, work_id)
    return WorkResult(work_id, views.time_or_none(reported.due), replayed)


@command("work.{name}", "{work_id}")
def _report(call: Call, work_id: str, name: str, body: Completion | WorkFailure | Extension) -> _Reported:
    _, visit = split_id(work_id, "work")
    transaction = InstanceTransaction.load(call.session, work_id, "work")
    run, resting = transaction.run, transaction.state.resting_at(visit)
    queue = resting.work.queue if resting and resting.work else ""
    if queue:
        _require_scope(call, queue, work_id)
    token, before = work.held(run, visit, body.lease_token), run.instance.data
    match body:
        case Completion():
            work.complete(run, token, body.output)
            attaching.attach_edit(call, run, before, run.instance.data)
        case WorkFailure():
            work.fail(run, token, verbatim(body.message) if body.message else msg("work.no_reason"), retry=body.retry)
        case Extension():
            work.extend(run, token, body.seconds or None)
    flow.advance(run)
    transaction.save(call.caller.credential_id)
    return _Reported(queue, token.due)


def _require_scope(call: Call, queue: str, work_id: str) -> None:
    if call.caller.queues is not None and queue not in call.caller.queues:
        raise missing("work", work_id)


def _view(instance: Instance, visit: int) -> Work | None:
    header, token = instance.state.header, instance.state.resting_at(visit)
    if token is None or token.work is None:
        return None
    return Work(
        id=part_id(header.id, visit),
        queue=token.work.queue,
        instance_id=header.id,
        definition=header.definition,
        node_id=instance.state.visit(visit).node,
        business_key=header.business_key,
        data=instance.data,
        attempt=token.work.attempts,
        lease_token=token.work.lease or "",
        lease_expires_at=to_datetime(token.due or 0),
    )
