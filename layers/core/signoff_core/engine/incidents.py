"""What a manager can do about an incident."""

from collections.abc import Sequence

from signoff_core import conditions
from signoff_core.engine import data, derived, flow, handover, moves, steps
from signoff_core.engine.actions import passing
from signoff_core.engine.events.waits import IncidentClosed
from signoff_core.engine.material import NO_IMPACT
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import Override, TaskAssigner, active_users
from signoff_core.engine.people.gate import BY_HAND
from signoff_core.engine.run import Run, failure_as_error
from signoff_core.engine.state import HOLDER_INACTIVE, Task, Token
from signoff_core.engine.steps import approval, copy
from signoff_core.engine.visits import Candidate
from signoff_core.model import labels
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg


def stopped_by(run: Run, number: int) -> Token:
    for token in run.state.tokens:
        if token.incident and token.incident.number == number:
            return token
    raise StateConflict(msg("incident.closed"))


def retry(run: Run, token: Token, actor: str | None, patch: JsonObject, comment: str = "") -> None:
    """Run the step again, with the data mended first if a patch is given."""
    code, node_id = token.incident and token.incident.code, run.node_at(token).id
    impact = NO_IMPACT
    if patch:
        mended = data.patched(run, patch)
        _protect_policies(run, derived.computed(run, mended))
        # Worked out while the incident is open, so that the failed step does not count as having run.
        impact = data.change(run, token, mended, actor)
    run.emit(IncidentClosed(actor=actor, token=token.id, node_id=node_id, resolution="retried", comment=comment))
    with moves.failure_as_incident(run, token):
        if impact.voided:
            data.start_over(run, token, impact.voided, actor)
        elif code == HOLDER_INACTIVE:
            for leaver in dict.fromkeys(task.assignee for task in _stranded(run, token)):
                handover.hand_over(run, leaver, None, actor)
        else:
            steps.perform(run, token)
    data.renew_tasks(run, impact)
    flow.advance(run)


def assign(
    run: Run, token: Token, actor: str | None, users: Sequence[str], comment: str = "", override: Override | None = None
) -> None:
    """Give the step the people that its rules could not, or the tasks of inactive people new holders."""
    code, node = token.incident and token.incident.code, run.node_at(token)
    if not (node.is_human_approval or node.data.informs or node.data.begins):
        raise InvalidArgument(msg("incident.not_for_people", step=node))
    run.emit(IncidentClosed(actor=actor, token=token.id, node_id=node.id, resolution="assigned", comment=comment))
    with failure_as_error():
        assigner = TaskAssigner(run, run.state.visit(token.visit))
        if code == HOLDER_INACTIVE:
            stranded = _stranded(run, token)
            if len(users) != len(stranded):
                raise InvalidArgument(msg("incident.one_each", count=len(stranded)), field="users")
            for task, user in zip(stranded, users, strict=True):
                passing.reassign(run, task, user, actor, comment, override)
        elif node.data.informs:
            copy.send(run, token, [Candidate(user.id, BY_HAND) for user in active_users(run, users)])
        elif node.data.begins:
            if len(users) != 1:
                raise InvalidArgument(msg("incident.one_resubmitter"), field="users")
            assigner.assign(assigner.require(users), kind="resubmit")
        else:
            voting.fix_mode(run, assigner.visit)
            active_users(run, users)
            # The last of them takes the vote for which a chain of managers asks authority.
            candidates = assigner.require(users[:-1], override) + assigner.require(
                users[-1:], override, assigner.gate.last_rule
            )
            approval.require_enough(assigner, candidates)
            approval.ask(assigner, token, candidates)
    flow.advance(run)


def _stranded(run: Run, token: Token) -> list[Task]:
    return voting.held_by_inactive(run, run.state.tasks_at(token.visit))


def _protect_policies(run: Run, mended: JsonObject) -> None:
    """The proof of a policy holds only while the values that routed the instance stay as they were."""
    for policy in run.process.policies:
        read = [
            path for formula in (policy.when, policy.authority) if formula for path in conditions.fields(formula.tree)
        ]
        for path in read:
            old = conditions.lookup(run.instance.data, path)
            if old is not None and old != conditions.lookup(mended, path) and not run.process.is_material(path):
                raise PermissionDenied(
                    msg("incident.defeats_policy", field=labels.titled(run.schema(), path), name=policy.name)
                )
