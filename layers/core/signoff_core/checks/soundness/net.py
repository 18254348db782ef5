"""The graph as the proof sees it: at each node, the ways in which a token may leave, whatever the data and people."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from signoff_core.checks import walks
from signoff_core.checks.approvals import can_reject
from signoff_core.process import nodes
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.nodes import EdgeType, Verdict


class Hop(NamedTuple):
    source: str
    target: str
    edge: str = ""
    """Empty for a return, which has no drawn edge."""
    back: bool = False


class Option(NamedTuple):
    hops: tuple[Hop, ...] = ()
    """One for each token that leaves."""
    verdict: Verdict | None = None
    stops: bool = False
    """Whether it ends the whole request."""


STOP = Option(stops=True)


@dataclass(frozen=True, slots=True)
class Step:
    options: tuple[Option, ...]
    instant: tuple[Option, ...] = ()
    """The options that a token may take without waiting."""
    repeated: tuple[Option, ...] = ()
    """Further such options that rest on an earlier approval, and so are not open to a token that just went back."""
    waits: bool = False
    fails: bool = False
    """Whether an automatic step can become an incident, and so be overtaken by other branches."""
    holds: bool = False
    """Whether a token that comes back here always waits."""
    heeds_rejection: bool = False
    """An end with no `outcome`, which stops the request for a token that carries a rejection."""
    awaited: tuple[Edge, ...] = ()
    """The in-edges of a join."""

    @property
    def parallel(self) -> bool:
        return bool(self.awaited) or len(self.options[0].hops) > 1


class Net:
    def __init__(self, process: Process, unclear: frozenset[str] = frozenset()) -> None:
        """A run stops at an `unclear` node: its own problem is reported, and what follows it is not yet known."""
        self.process = process
        self.start = process.start.id
        self.steps = {
            node.id: _automatic(STOP) if node.id in unclear else _step(process, node) for node in process.nodes.values()
        }
        self.hops = {at: [hop for option in step.options for hop in option.hops] for at, step in self.steps.items()}
        self.forward = {at: [hop.target for hop in hops if not hop.back] for at, hops in self.hops.items()}
        self.components = walks.components(self.forward, self.start)
        """In topological order. One with several nodes is a loop that has more than one way in."""
        self.rank = {at: rank for rank, members in enumerate(self.components) for at in members}
        self.tangled = {at for members in self.components if len(members) > 1 for at in members}

    @cached_property
    def tails(self) -> set[str]:
        """Automatic steps from which a token leaves the graph or goes back, never resting or meeting another."""
        found: set[str] = set()
        for at in reversed(self.rank):
            step = self.steps[at]
            if not (step.waits or step.parallel) and found.issuperset(self.forward[at]):
                found.add(at)
        return found


def _step(process: Process, node: Node) -> Step:
    def along(*edges: Edge | None, verdict: Verdict | None = None) -> Option:
        hops = (Hop(e.source, e.target, e.id, process.leads_back(e.source, e.target)) for e in edges if e)
        return Option(tuple(hops), verdict)

    onward = along(node.onward)
    approve = along(node.onward, verdict="approved")
    refused = node.edge_of(EdgeType.REJECTED)
    reject = along(refused, verdict="rejected") if refused else STOP
    match data := node.data:
        case nodes.Start():
            # Resubmitting clears the token's decisions, which for an end comes to the same as an approval.
            return Step((approve,), (approve,), holds=True)
        case nodes.End():
            end = STOP if data.outcome == "rejected" else Option()
            return Step((end,), (end,), heeds_rejection=data.outcome is None)
        case nodes.Approval():
            if data.return_target:
                reject = Option((Hop(node.id, data.return_target, back=True),), "rejected")
            return _approval(data, approve, reject)
        case nodes.Subprocess():
            return Step((approve, reject), waits=True)
        case nodes.Choice():
            tested = next((i for i, edge in enumerate(node.outgoing) if "condition" not in edge.stated), None)
            arms = node.outgoing if tested is None else node.outgoing[: tested + 1]
            return _automatic(*map(along, arms), fails=tested != 0)
        case nodes.Parallel():
            awaited, fork = process.awaited(node), (along(*node.outgoing),)
            return Step(fork, fork, awaited=tuple(awaited) if len(awaited) > 1 else ())
        case nodes.Timer():
            delay = data.delay_minutes
            always = bool(delay and delay.minutes)
            return Step((onward,), () if always else (onward,), waits=always or not delay or bool(delay.formula))
    return Step((onward,), waits=True) if data.waits else _automatic(onward, fails=True)


def _automatic(*options: Option, fails: bool = False) -> Step:
    return Step(options, options, fails=fails)


def _approval(data: nodes.Approval, approve: Option, reject: Option) -> Step:
    if data.approve_type == "auto-approve":
        return _automatic(approve)
    if data.approve_type == "auto-reject":
        return _automatic(reject)
    instant = [approve] if data.skip_when or data.self_approval == "skip" or data.empty_assignee == "approve" else []
    repeated = (approve,) if data.repeat_approver != "ask" and not instant else ()
    if data.empty_assignee == "reject":
        instant.append(reject)
    options = (approve, reject) if can_reject(data) else (approve,)
    return Step(options, tuple(instant), repeated, waits=True, holds=True)
