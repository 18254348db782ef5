"""Whether a request that is already under way can get stuck in a graph, as it may after moving to another version."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from signoff_core.checks import walks
from signoff_core.checks.soundness import faults
from signoff_core.checks.soundness.budget import Budget, Exhausted
from signoff_core.checks.soundness.machine import Machine, Marker, State
from signoff_core.checks.soundness.net import Hop, Net, Option
from signoff_core.checks.soundness.proof import REPLAY_EFFORT, SEARCH_EFFORT
from signoff_core.checks.soundness.replay import Replay
from signoff_core.checks.soundness.search import Search
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process


@dataclass(frozen=True, slots=True)
class Position:
    """A token at rest. Visits are told apart by their numbers, which tokens share where their paths do."""

    node: str
    path: Sequence[tuple[str, int]]
    """Its unsealed visits, oldest first, as node and number. Unless it waits at a join, the last is of `node`."""
    edge: str | None = None
    """The in-edge on which it waits, when `node` is a join."""
    rejections: Sequence[int] = ()
    """The visits whose rejections are among its latest decisions."""
    superseded: Sequence[int] = ()
    """Rejections that other tokens carry, and that a decision of its own follows."""


def fault_from(process: Process, positions: Sequence[Position]) -> Problem | None:
    """How a run from these positions can go wrong, returns included, in a process that passed the publish checks.

    The problem's `path` lists the nodes at which tokens arrive from now on.
    """
    net = Net(process)
    if _is_native(net, positions):
        return None
    resting: list[Marker] = []
    moving: list[tuple[Hop, Marker]] = []
    for position in positions:
        rejections, followed = (
            tuple(("", visit) for visit in sorted(visits)) for visits in (position.rejections, position.superseded)
        )
        token = Marker(position.node, "", tuple(position.path), rejections, followed)
        if position.edge:
            # Arriving again fills, and perhaps fires, the join as the new graph draws it.
            edge = process.edges[position.edge]
            moving.append((Hop(edge.source, edge.target, edge.id, process.leads_back(edge.source, edge.target)), token))
        elif net.steps[token.at].waits and any(other.at == token.at for other in resting):
            return faults.crowded(net, token.at)
        else:
            resting.append(token)
    # A return to the start begins a run that publishing has proved.
    returns = {visit for each in positions for visit in each.path if process.nodes[visit[0]].is_human_approval}
    first = State(tuple(sorted(resting)), tuple(moving))
    try:
        return Search(Machine(net, incidents=True, migrated=True), first, [], returns).run(Budget(SEARCH_EFFORT))
    except Exhausted:
        return faults.too_complex(net, positions[0].node)


def _is_native(net: Net, positions: Sequence[Position]) -> bool:
    """Whether a request that began in this graph can stand just so, in which case publishing has proved its future.

    This spares most requests the search, which cannot cope with many branches.
    """
    visits = {visit for position in positions for visit in position.path}
    passed = {at for at, _ in visits}
    if len(passed) < len(visits) or any(position.rejections for position in positions):
        return False
    sources = walks.reverse(net.forward)
    nearness = Counter(at for goal in passed for at in walks.reach(sources, [goal]))
    edges = {position.edge for position in positions}

    def promise(option: Option) -> int:
        return sum(nearness[hop.target] + (hop.edge in edges) for hop in option.hops if not hop.back)

    choices = {at: max(step.options, key=promise) for at, step in net.steps.items()}
    plan = {at: option for at, option in choices.items() if promise(option)}
    held = {position.node for position in positions if not position.edge}
    try:
        run = Replay(Machine(net, incidents=True, remember=passed), plan, Budget(REPLAY_EFFORT), held=held).run()
    except Exhausted:
        return False
    given = [Marker(each.node, each.edge or "", tuple((at, 0) for at, _ in each.path)) for each in positions]
    return run.state == State(tuple(sorted(given)))
