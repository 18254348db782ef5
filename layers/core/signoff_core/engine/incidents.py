"""What a manager can do about an incident."""

from collections.abc import Sequence

from signoff_core import conditions
from signoff_core.engine import data, flow, moves, steps
from signoff_core.engine.events.waits import IncidentClosed
from signoff_core.engine.people.bench import Bench, active_users
from signoff_core.engine.run import Run, refusing
from signoff_core.engine.state import Seat, Token
from signoff_core.engine.steps import approval, copy
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.process.nodes import Copy, Start


def stopped_by(run: Run, number: int) -> Token:
    for token in run.state.tokens:
        if token.incident and token.incident.number == number:
            return token
    raise StateConflict("The incident is no longer open")


def retry(run: Run, token: Token, actor: str | None, patch: JsonObject, comment: str = "") -> None:
    """Run the step again, with the data mended first if a patch is given."""
    run.emit(
        IncidentClosed(
            actor=actor, token=token.id, node_id=run.node_at(token).id, resolution="retried", comment=comment
        )
    )
    voided = {}
    if patch:
        mended = data.patched(run, patch)
        _protect_policies(run, mended)
        voided = data.change(run, token, mended, actor)
    with moves.guarded(run, token):
        if voided:
            data.start_over(run, token, voided, actor)
        else:
            steps.perform(run, token)
    flow.advance(run)


def assign(run: Run, token: Token, actor: str | None, users: Sequence[str], comment: str = "") -> None:
    """Give the step the people that its rules could not."""
    node = run.node_at(token)
    if not node.is_human_approval and not isinstance(node.data, Copy | Start):
        raise InvalidArgument(f"{node.id!r} is not a step for people. Retry the incident or cancel the request")
    run.emit(IncidentClosed(actor=actor, token=token.id, node_id=node.id, resolution="assigned", comment=comment))
    with refusing():
        bench = Bench(run, run.state.visit(token.visit))
        if isinstance(node.data, Copy):
            copy.send(run, token, [Seat(user.id, "") for user in active_users(run, users)])
        elif isinstance(node.data, Start):
            if len(users) != 1:
                raise InvalidArgument("Name one user to resubmit the request")
            bench.seat(bench.require(users), kind="resubmit")
        else:
            seats = bench.require(users)
            approval.require_enough(bench, seats)
            approval.ask(bench, token, seats)
    flow.advance(run)


def _protect_policies(run: Run, mended: JsonObject) -> None:
    """The proof of a policy holds only while the values that routed the request stay as they were."""
    material = [tuple(field.split(".")) for field in run.process.specification.settings.material_fields]
    for policy in run.process.policies:
        for path in conditions.fields(policy.when.tree):
            old = conditions.lookup(run.request.data, path)
            starts_over = any(path[: len(field)] == field for field in material)
            if old is not None and old != conditions.lookup(mended, path) and not starts_over:
                raise PermissionDenied(f"Changing {'.'.join(path)!r} could defeat the policy {policy.name!r}")
