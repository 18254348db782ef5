"""The route that a request would take if everyone approved."""

from dataclasses import dataclass, field

from signoff_core.engine import flow, moves
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.events.movement import InstanceReturned, NodeEntered, NodeLeft
from signoff_core.engine.events.tasks import TaskCreated, VoteSkipped
from signoff_core.engine.people import poll, separation
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token


@dataclass
class Route:
    nodes: dict[str, list[str]] = field(default_factory=dict)
    """Each node passed, in order, with its people."""
    edges: list[str] = field(default_factory=list)


def walk(run: Run) -> Route:
    """Take a request that has just set off as far as it goes: to its end, to incidents, or once round a loop."""
    route = Route()
    while True:
        events, run.events = run.events, []
        for event in events:
            match event:
                case InstanceReturned():
                    return route
                case NodeEntered(node_id=str(node_id)):
                    route.nodes.setdefault(node_id, [])
                case NodeLeft(edges=edges):
                    route.edges += edges
                case TaskCreated(assignee=user) | VoteSkipped(assignee=user) | InstanceCopied(user=user):
                    route.nodes[event.node_id or ""].append(user)
        if not run.state.moving:
            token = next((token for token in run.state.tokens if not token.parked and not token.incident), None)
            if token is None:
                return route
            _let_pass(run, token)
        flow.advance(run)


def _let_pass(run: Run, token: Token) -> None:
    tasks = run.state.tasks_at(token.visit)
    if tasks:
        separation.note_deciders(run, tasks[0].node, [tasks[0].assignee])
        poll.approve(run, tasks[0], tasks[0].assignee)
        poll.settle(run, token)
    elif token.child:
        moves.decide(run, token, "approved", "child")
    else:
        moves.go_on(run, token)
