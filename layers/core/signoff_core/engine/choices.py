"""People chosen for later steps, by the starter or by an approver."""

from collections.abc import Mapping, Sequence

from signoff_core.engine.events.lifecycle import AssigneesChosen
from signoff_core.engine.people.bench import active_users
from signoff_core.engine.run import Run
from signoff_core.model.errors import InvalidArgument
from signoff_core.process.graph import Node
from signoff_core.process.nodes import Approval, Copy
from signoff_core.process.rules import Strategy


def takes(node: Node, strategy: Strategy) -> bool:
    match data := node.data:
        case Approval():
            return any(r and r.strategy is strategy for r in (*data.rules, data.fallback_rule, data.escalate_to))
        case Copy():
            return any(rule.strategy is strategy for rule in data.recipients)
    return False


def record(run: Run, strategy: Strategy, assignees: Mapping[str, Sequence[str]], actor: str | None) -> None:
    for node_id, users in assignees.items():
        node = run.process.nodes.get(node_id)
        if node is None or not takes(node, strategy):
            raise InvalidArgument(f"assignees names {node_id!r}, which is not a step with the rule {strategy}")
        active_users(run, users)
        run.emit(AssigneesChosen(actor=actor, node_id=node_id, rule=strategy.value, users=tuple(users)))
