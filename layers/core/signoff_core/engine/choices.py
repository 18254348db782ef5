"""People chosen for later steps, by the starter or by an approver."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from signoff_core.conditions import EvaluationError
from signoff_core.engine.events.lifecycle import AssigneesChosen
from signoff_core.engine.people.assigner import active_users
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import NO_VISIT
from signoff_core.engine.visits import Visit
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.process.graph import Node
from signoff_core.process.rules import Strategy


def takes(node: Node, strategy: Strategy) -> bool:
    return any(rule.strategy is strategy for rule in node.data.asking_rules)


def record(run: Run, strategy: Strategy, assignees: Mapping[str, Sequence[str]], actor: str | None) -> None:
    for node_id, users in assignees.items():
        node = run.process.nodes.get(node_id)
        if node is None or not takes(node, strategy):
            raise InvalidArgument(msg("task.not_chosen", step=node or node_id, rule=strategy))
        chosen = active_users(run, users)
        run.emit(AssigneesChosen(actor=actor, node_id=node_id, rule=strategy.value, users=tuple(users)))
        _require_eligible(run, node_id, chosen)


def _require_eligible(run: Run, node_id: str, chosen: Sequence[User]) -> None:
    """Refuse the choice now, rather than stop the instance later. The step asks the gate again when it is reached."""
    gate = Gate(run, Visit(NO_VISIT, node_id, NO_VISIT))
    # The step's `eligible` may read a field that is filled in later.
    with suppress(Failure, EvaluationError):
        for user in chosen if gate.settings.eligible else ():
            if objection := gate.eligibility_objection(user):
                raise objection.error()
