"""`wf-approval`."""

from collections.abc import Sequence

from signoff_core import conditions
from signoff_core.engine import moves
from signoff_core.engine.events.tasks import StepEscalated, TaskReminded
from signoff_core.engine.people import poll, separation, staffing
from signoff_core.engine.people.bench import Bench
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Seat, Token
from signoff_core.engine.steps import timer
from signoff_core.process.nodes import Approval


def perform(run: Run, token: Token, settings: Approval) -> None:
    visit = run.state.visit(token.visit)
    must_ask = visit.returned or visit.escalated
    if settings.approve_type != "human":
        moves.decide(run, token, "approved" if settings.approve_type == "auto-approve" else "rejected", "automatic")
        return
    if settings.skip_when and not must_ask and conditions.holds(settings.skip_when.tree, run.scope()):
        moves.decide(run, token, "approved", "skip")
        return
    bench = Bench(run, visit)
    seats = staffing.choose(bench)
    if not seats and settings.empty_assignee in ("approve", "reject") and not must_ask:
        moves.decide(run, token, "approved" if settings.empty_assignee == "approve" else "rejected", "empty")
        return
    require_enough(bench, seats)
    asked = staffing.fill_in_skips(bench, seats)
    if len(asked) < len(seats):
        separation.note_deciders(run, visit.node, (vote.user for vote in visit.votes))
        if outcome := poll.verdict(run, visit, len(asked)):
            moves.decide(run, token, outcome, "votes")
            return
    ask(bench, token, asked)


def require_enough(bench: Bench, seats: Sequence[Seat]) -> None:
    if not seats:
        raise Failure("NO_ASSIGNEE", "The step's rules give nobody who may decide it")
    needed, found = bench.settings.min_approvals or 0, len(seats) + len(bench.visit.votes)
    if found < needed and not bench.visit.escalated:
        raise Failure("TOO_FEW_ASSIGNEES", f"minApprovals is {needed}, but only {found} may decide this step")


def ask(bench: Bench, token: Token, seats: Sequence[Seat]) -> None:
    poll.convene(bench, seats)
    if bench.settings.timeout_minutes and not bench.visit.escalated:
        timer.wait_until(bench.run, token, timer.minutes_on(bench.run, bench.settings.timeout_minutes))


def time_out(run: Run, token: Token, settings: Approval) -> None:
    match settings.timeout_action:
        case "remind":
            for task in run.state.tasks_at(token.visit):
                if task.open:
                    run.emit(TaskReminded(task=task.number, assignee=task.assignee, node_id=task.node))
            if settings.timeout_minutes and token.reminders < settings.max_reminders:
                timer.wait_until(run, token, timer.minutes_on(run, settings.timeout_minutes))
        case "approve":
            moves.decide(run, token, "approved", "timeout")
        case "reject":
            moves.decide(run, token, "rejected", "timeout")
        case "escalate":
            moves.release(run, token, "escalated")
            run.emit(StepEscalated(node_id=run.node_at(token).id, visit=token.visit))
            perform(run, token, settings)
