"""Running the automatic steps."""

from signoff_core.engine import moves, steps
from signoff_core.engine.events.movement import JoinReached
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model.messages import msg
from signoff_core.process.graph import Node

EVENTS_PER_COMMAND = 400
"""Past this, the rest of a run is left for `step`, which keeps a history item and a call's time small."""
UNATTENDED_VISITS = 10_000
"""More than a graph has nodes. Only a loop through children that end at once can pass it."""


def advance(run: Run) -> None:
    """Move each token until it rests, in edge order."""
    while len(run.events) < EVENTS_PER_COMMAND and (token := run.state.moving):
        if token.entering:
            arrive(run, token, run.process.nodes[token.entering])
        else:
            _travel(run, token)


def arrive(run: Run, token: Token, node: Node, joined: tuple[Token, ...] = ()) -> None:
    token = moves.enter(run, token, node, joined)
    with moves.failure_as_incident(run, token):
        if run.state.unattended > UNATTENDED_VISITS:
            raise Failure("STEP_LIMIT", msg("incident.step_limit", most=UNATTENDED_VISITS))
        run.require_room()
        steps.perform(run, token)


def _travel(run: Run, token: Token) -> None:
    node = run.process.nodes[run.process.edges[token.edge or ""].target]
    if earlier := moves.on_path(run, token, node.id):
        moves.go_back(run, token, earlier, "edge")
        return
    awaited = [edge.id for edge in run.process.awaited(node)] if node.data.forks else []
    if token.edge not in awaited:
        arrive(run, token, node)
        return
    parked = {other.edge: other for other in reversed(run.state.tokens) if other.parked}
    others = [parked.get(edge) for edge in awaited if edge != token.edge]
    if all(others):
        arrive(run, token, node, tuple(other for other in others if other))
    else:
        run.emit(JoinReached(token=token.id, node_id=node.id))
