"""`recall`: taking back one's own approval. It is the one action on a closed task."""

from signoff_core.engine import moves
from signoff_core.engine.actions.command import Act
from signoff_core.engine.events.tasks import TaskRecalled, VotesKept
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.engine.steps import approval
from signoff_core.engine.visits import Candidate, Visit, Vote
from signoff_core.model.errors import PermissionDenied, StateConflict
from signoff_core.model.messages import msg


def recallable(run: Run, task: int) -> tuple[Token, Visit, Vote]:
    """The task's approval, and a token that can go back to it. Raises the reason if there is none."""
    state = run.state
    found = next(((visit, vote) for visit in state.visits for vote in visit.votes if vote.task == task), None)
    if found is None or not found[1].approved:
        raise StateConflict(msg("task.recall_not_standing"))
    visit, vote = found
    allowed = voting.settings_at(run, visit).actions
    if allowed is not None and "recall" not in allowed:
        raise PermissionDenied(msg("task.no_recall"))
    descendants = state.descendants(visit.id)
    token = next((token for token in state.tokens if token.visit in descendants), None)
    if token is None or visit.sealed or visit.verdict == "rejected":
        raise StateConflict(msg("task.recall_moved_on"))
    later = (each for each in state.visits if each.id in descendants and each is not visit)
    in_order = visit.escalated or voting.mode_at(run, visit) == "sequential"
    overtaken = (in_order and vote is not visit.votes[-1]) or (visit.escalated and not visit.verdict)
    if overtaken or any(each.touched or each.returned for each in later):
        raise StateConflict(msg("task.recall_overtaken"))
    beside = (each for each in state.visits if each.id > visit.id and each.id not in descendants)
    if filled := next((e for e in beside for v in e.votes if v.user == vote.user and v.skip == "repeat"), None):
        raise StateConflict(msg("task.recall_repeated", step=run.process.nodes[filled.node]))
    return token, visit, vote


def recall(run: Run, act: Act) -> None:
    token, visit, vote = recallable(run, act.task)
    run.emit(
        TaskRecalled(
            actor=act.actor, task=act.task, assignee=vote.user, node_id=visit.node, visit=visit.id, comment=act.comment
        )
    )
    assigner = TaskAssigner(run, visit)
    assigner.require([vote.user], rule=vote.rule)
    if visit.verdict:
        _reopen(run, token, visit, vote)
    else:
        # Ahead of everyone, also of those who recalled before.
        assigner.assign([Candidate(vote.user, vote.rule)], place=(-run.state.last_task,))
        voting.evaluate(run, token)


def _reopen(run: Run, token: Token, old: Visit, recalled: Vote) -> None:
    token = moves.enter(run, moves.go_back(run, token, old, "recall", recalled.user), run.process.nodes[old.node])
    kept = {
        name: getattr(old, name)
        for name in ("votes", "signers", "escalated", "escalation", "overrides", "approved_at", "authorities")
    }
    run.emit(VotesKept(node_id=old.node, visit=token.visit, **kept))
    assigner = TaskAssigner(run, run.state.visit(token.visit))
    voting.fix_mode(run, assigner.visit)
    asked = [Candidate(recalled.user, recalled.rule), *old.unvoted]
    candidates = assigner.admitted(asked)
    if len(candidates) < len(asked) and voting.needs_everyone(run, assigner.visit):
        raise StateConflict(msg("task.recall_understaffed"))
    approval.require_enough(assigner, candidates)
    approval.ask(assigner, token, candidates)
