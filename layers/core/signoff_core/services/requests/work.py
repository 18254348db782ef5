"""Workers leasing from queues."""

import random
import secrets
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.engine import flow
from signoff_core.engine.run import Run
from signoff_core.engine.state import Request, Token
from signoff_core.engine.steps import work
from signoff_core.model.errors import SignoffError
from signoff_core.model.messages import msg, verbatim
from signoff_core.model.times import sortable, to_datetime
from signoff_core.services import queues
from signoff_core.services.call import Call
from signoff_core.services.receipts import once
from signoff_core.services.requests import attaching, changes, slots, storage, views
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
    session, nonce, attempts = call.session, secrets.token_hex(16), 0
    queues.require(call, queue)

    def take() -> _Leased:
        nonlocal attempts
        available = replace(slots.queued_work(queue), below=sortable(session.now + 1))
        candidates = [row.record for row in session.query(available, str, _CANDIDATES)]
        if attempts:
            # Whoever lost a race for the oldest would lose the next to the same workers.
            random.shuffle(candidates)
        attempts += 1
        for work_id in candidates:
            instance_id, visit = slots.split_id(work_id, "work")
            change = changes.begin(session, instance_id)
            if change and work.lease(change.run, visit, nonce):
                change.save(call.caller.credential_id)
                return _Leased(instance_id, change.state.seq, visit)
        raise _NoWork(queue)

    try:
        leased, replayed = once(call, "work.lease", queue, _Leased, take)
    except _NoWork:
        return Lease(None, False)
    request = storage.load_at(session, leased.instance_id, leased.seq)
    return Lease(_view(request, leased.visit) if request else None, replayed)


def complete(call: Call, work_id: str, body: Completion) -> WorkResult:
    def report(run: Run, token: Token) -> None:
        before = run.request.data
        work.complete(run, token, body.output)
        attaching.attach_edit(call, run, before, run.request.data)

    return _report(call, "complete", work_id, body.lease_token, report)


def fail(call: Call, work_id: str, body: WorkFailure) -> WorkResult:
    def report(run: Run, token: Token) -> None:
        work.fail(run, token, verbatim(body.message) if body.message else msg("work.no_reason"), retry=body.retry)

    return _report(call, "fail", work_id, body.lease_token, report)


def extend(call: Call, work_id: str, body: Extension) -> WorkResult:
    return _report(call, "extend", work_id, body.lease_token, lambda run, t: work.extend(run, t, body.seconds or None))


def _report(call: Call, name: str, work_id: str, lease_token: str, report: Callable[[Run, Token], None]) -> WorkResult:
    instance_id, visit = slots.split_id(work_id, "work")

    def apply() -> _Reported:
        change = changes.begin(call.session, instance_id)
        if change is None:
            raise slots.missing("work", work_id)
        resting = change.state.resting_at(visit)
        queue = resting.work.queue if resting and resting.work else ""
        if queue:
            _require_scope(call, queue, work_id)
        token = work.held(change.run, visit, lease_token)
        report(change.run, token)
        flow.advance(change.run)
        change.save(call.caller.credential_id)
        return _Reported(queue, token.due)

    reported, replayed = once(call, f"work.{name}", work_id, _Reported, apply)
    _require_scope(call, reported.queue, work_id)
    return WorkResult(work_id, views.time_or_none(reported.due), replayed)


def _require_scope(call: Call, queue: str, work_id: str) -> None:
    if call.caller.queues is not None and queue not in call.caller.queues:
        raise slots.missing("work", work_id)


def _view(request: Request, visit: int) -> Work | None:
    header, token = request.state.header, request.state.resting_at(visit)
    if token is None or token.work is None:
        return None
    return Work(
        id=slots.part_id(header.id, visit),
        queue=token.work.queue,
        instance_id=header.id,
        definition=header.definition,
        node_id=request.state.visit(visit).node,
        business_key=header.business_key,
        data=request.data,
        attempt=token.work.attempts,
        lease_token=token.work.lease or "",
        lease_expires_at=to_datetime(token.due or 0),
    )
