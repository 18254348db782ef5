"""What happens when time is up."""

from signoff_core.engine import flow, lifecycle, moves
from signoff_core.engine.effects import FireTimer
from signoff_core.engine.events.waits import TimerFired
from signoff_core.engine.run import Run
from signoff_core.engine.state import NO_VISIT
from signoff_core.engine.steps import approval, work
from signoff_core.model.messages import msg


def fire(run: Run, timer: FireTimer) -> None:
    """A timer belongs to one visit and one due time, so an early, late or repeated delivery changes nothing."""
    if timer.due > run.now:
        return
    if timer.visit == NO_VISIT:
        expire(run)
        return
    token = run.state.resting_at(timer.visit)
    if token is None or token.due != timer.due:
        return
    node = run.node_at(token)
    run.emit(TimerFired(token=token.id, node_id=node.id))
    with moves.failure_as_incident(run, token):
        if node.voting:
            run.require_room()
            approval.time_out(run, token, node.voting)
        elif token.work:
            work.fail(run, token, msg("work.lease_ran_out"))
        else:
            moves.go_on(run, token)
    flow.advance(run)


def expire(run: Run) -> None:
    deadline = run.state.deadline
    if deadline is not None and deadline <= run.now:
        limit = run.process.specification.timeout_ms
        lifecycle.fail(run, "TIMEOUT", msg("incident.timeout", limit=limit))


def is_behind(run: Run) -> bool:
    """Whether `catch_up` has something to do before a command is applied."""
    deadline = run.state.deadline
    return run.state.moving is not None or (deadline is not None and deadline <= run.now)


def catch_up(run: Run) -> None:
    expire(run)
    flow.advance(run)
