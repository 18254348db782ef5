"""`wf-approval`."""

from collections.abc import Sequence

from signoff_core import conditions
from signoff_core.conditions import EvaluationError
from signoff_core.engine import deadlines, moves
from signoff_core.engine.events.tasks import AssigneeLeftOut, StepEscalated, TaskReminded
from signoff_core.engine.people import separation, staffing, voting
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.people.resolver import StepResolver
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.engine.visits import Candidate
from signoff_core.model.messages import msg
from signoff_core.process.nodes import Approval
from signoff_core.process.rules import Rule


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
    # Worked out first, so that an expression which fails leaves no tasks behind.
    first = deadlines.first(assigner.run, token, assigner.settings)
    voting.create_tasks(assigner, candidates)
    if first:
        assigner.run.emit(first)


def time_out(run: Run, token: Token, settings: Approval) -> None:
    if not settings.ladder:
        return
    number = min(token.rung, len(settings.ladder) - 1)
    rung, tasks = settings.ladder[number], [task for task in run.state.tasks_at(token.visit) if task.open]
    holders = tuple(task.assignee for task in tasks)
    if rung.action in ("approve", "reject"):
        moves.decide(run, token, "approved" if rung.action == "approve" else "rejected", "timeout")
    elif rung.action == "escalate" and not _names_only(run, token, rung.to, holders):
        moves.release(run, token, "escalated")
        run.emit(StepEscalated(node_id=run.node_at(token).id, visit=token.visit, rung=number, holders=holders))
        perform(run, token, settings)
    else:
        for task in tasks:
            run.emit(TaskReminded(task=task.number, assignee=task.assignee, node_id=task.node))
        if following := deadlines.following(run, token, settings):
            run.emit(following)


def _names_only(run: Run, token: Token, rule: Rule | None, holders: Sequence[str]) -> bool:
    """Return whether an escalation has nobody to go to but those who hold the task. If so, the history says it."""
    node_id = run.node_at(token).id
    try:
        named = list(StepResolver(run, node_id).people(rule)) if rule else []
    except (Failure, EvaluationError):
        return False
    if not (rule and named and set(named) <= set(holders)):
        return False
    for user in named:
        run.emit(AssigneeLeftOut(node_id=node_id, user=user, rule=rule.text, reason="holder"))
    return True
