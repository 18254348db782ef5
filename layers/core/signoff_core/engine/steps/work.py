"""`wf-task`: work that an outside worker leases."""

from signoff_core.engine import data, moves
from signoff_core.engine.events.waits import WorkCompleted, WorkExtended, WorkFailed, WorkLeased, WorkQueued
from signoff_core.engine.material import NO_IMPACT
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg
from signoff_core.model.times import SECOND
from signoff_core.process.nodes import Work


def perform(run: Run, token: Token, settings: Work) -> None:
    run.emit(WorkQueued(token=token.id, node_id=run.node_at(token).id, queue=settings.queue or "", due=run.now))


def lease(run: Run, visit: int, nonce: str) -> Token | None:
    """Take the work if it is free. The lease token starts with a number that rises with every lease."""
    token = run.state.resting_at(visit)
    if token is None or token.work is None or token.work.lease or token.work.available_at > run.now:
        return None
    due = run.now + _settings(run, token).lease_seconds * SECOND
    run.emit(WorkLeased(token=token.id, node_id=run.node_at(token).id, lease=f"{run.state.seq + 1}.{nonce}", due=due))
    return token


def held(run: Run, visit: int, lease_token: str) -> Token:
    token = run.state.resting_at(visit)
    if token is None or token.work is None or token.work.lease != lease_token:
        raise StateConflict(msg("work.lease_lost"))
    if (token.due or 0) <= run.now:
        raise StateConflict(msg("work.lease_expired"))
    return token


def extend(run: Run, token: Token, seconds: int | None) -> None:
    due = run.now + (seconds or _settings(run, token).lease_seconds) * SECOND
    run.emit(WorkExtended(token=token.id, node_id=run.node_at(token).id, due=max(due, token.due or 0)))


def complete(run: Run, token: Token, output: Json) -> None:
    field, impact = _settings(run, token).output_field, NO_IMPACT
    if not field and output not in (None, {}):
        raise InvalidArgument(msg("work.no_output"))
    completed = WorkCompleted(token=token.id, node_id=run.node_at(token).id)
    with moves.failure_as_incident(run, token):
        try:
            if field:
                kept = data.patched(run, {field: None})
                impact = data.change(run, token, kept if output is None else kept | {field: output}, automatic=True)
        finally:
            run.emit(completed)
        if impact.voided:
            data.start_over(run, token, impact.voided, automatic=True)
        else:
            moves.go_on(run, token)
            data.renew_tasks(run, impact)


def fail(run: Run, token: Token, message: Message, *, retry: bool = True) -> None:
    work, settings, node_id = token.work, _settings(run, token), run.node_at(token).id
    attempts = work.attempts if work else 0
    run.emit(WorkFailed(token=token.id, node_id=node_id, **message.record()))
    with moves.failure_as_incident(run, token):
        if not retry or attempts >= settings.max_attempts:
            raise Failure(
                "ATTEMPTS_SPENT",
                msg("work.attempts_spent", attempt=attempts, most=settings.max_attempts, reason=message),
            )
        due = run.now + settings.retry_delay_seconds * SECOND
        run.emit(WorkQueued(token=token.id, node_id=node_id, queue=settings.queue or "", attempts=attempts, due=due))


def _settings(run: Run, token: Token) -> Work:
    return run.node_at(token).data.work or Work()
