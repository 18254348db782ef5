"""`wf-approval`."""

from collections.abc import Sequence

from signoff_core import conditions
from signoff_core.engine import moves
from signoff_core.engine.events.tasks import StepEscalated, TaskReminded
from signoff_core.engine.people import separation, staffing, voting
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Candidate, Token
from signoff_core.engine.steps import timer
from signoff_core.model.messages import msg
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
    voting.fix_mode(run, visit)
    assigner = TaskAssigner(run, visit)
    candidates = staffing.choose(assigner)
    if not candidates and settings.empty_assignee in ("approve", "reject") and not must_ask:
        moves.decide(run, token, "approved" if settings.empty_assignee == "approve" else "rejected", "empty")
        return
    require_enough(assigner, candidates)
    asked = staffing.fill_in_skips(assigner, candidates)
    if len(asked) < len(candidates):
        separation.note_deciders(run, visit.node, (vote.user for vote in visit.votes))
        if outcome := voting.verdict(run, visit, len(asked)):
            moves.decide(run, token, outcome, "votes")
            return
    ask(assigner, token, asked)


def require_enough(assigner: TaskAssigner, candidates: Sequence[Candidate]) -> None:
    if not candidates:
        raise Failure("NO_ASSIGNEE", msg("people.nobody"))
    needed, found = assigner.settings.min_approvals or 0, len(candidates) + len(assigner.visit.votes)
    if found < needed and not assigner.visit.escalated:
        raise Failure("TOO_FEW_ASSIGNEES", msg("people.too_few", needed=needed, found=found))


def ask(assigner: TaskAssigner, token: Token, candidates: Sequence[Candidate]) -> None:
    voting.create_tasks(assigner, candidates)
    if assigner.settings.timeout_minutes and not assigner.visit.escalated:
        timer.wait_until(assigner.run, token, timer.minutes_on(assigner.run, assigner.settings.timeout_minutes))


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
