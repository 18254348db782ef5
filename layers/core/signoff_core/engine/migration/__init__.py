"""Moving a running instance to another version: `plan` finds the counterparts, `objections` the reasons not to."""

from signoff_core.engine import deadlines, derived, flow
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.waits import WorkQueued
from signoff_core.engine.people import separation, voting
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import State, Token
from signoff_core.engine.visits import Visit
from signoff_core.model import schemas
from signoff_core.process.graph import Process
from signoff_core.process.nodes import Approval


def switch(run: Run, new: Process, event: InstanceMigrated) -> None:
    """Put the instance on the new version, with nothing moved yet, so that it can be examined there."""
    old_schema = run.process.schema
    run.emit(event)
    run.process = new
    if isinstance(data := run.instance.data, dict):
        filled = schemas.with_defaults(new.schema, data) if new.schema and new.schema != old_schema else data
        derived.bring_up_to_date(run, filled, event.actor)
    derived.check(run, run.instance.data)
    derived.record(run)
    for visit in run.state.visits:
        separation.note_deciders(run, visit.node, deciders_at(run.state, visit))
        if run.state.tasks_at(visit.id):
            voting.fix_mode(run, visit)


def resume(run: Run, before: Run) -> None:
    """Give the new version's settings effect on the steps that wait, and let whatever can move do so."""
    for token in [token for token in run.state.tokens if not token.edge and not token.has_failed]:
        node, work = run.node_at(token), token.work
        if node.data.work and work and not work.lease and work.queue != node.data.work.queue:
            queue, due = node.data.work.queue or "", work.available_at
            run.emit(WorkQueued(token=token.id, node_id=node.id, queue=queue, attempts=work.attempts, due=due))
        elif node.voting:
            _start_timeout(run, token, node.voting, voting.settings_at(before, before.state.visit(token.visit)))
            voting.evaluate(run, token)
    flow.advance(run)


def deciders_at(state: State, visit: Visit) -> list[str]:
    approved_pending_signers = (task.assignee for task in state.tasks_at(visit.id) if task.approved_pending_signers)
    return [*(vote.user for vote in visit.votes), *visit.signers, *approved_pending_signers]


def _start_timeout(run: Run, token: Token, new: Approval, old: Approval) -> None:
    """A timer that is running keeps its time. A timeout that the step did not have counts from now."""
    is_new = {rung.action for rung in old.ladder} != {rung.action for rung in new.ladder}
    if is_new and token.due is None and not run.state.visit(token.visit).escalated:
        with failure_as_error():
            if first := deadlines.first(run, token, new):
                run.emit(first)
