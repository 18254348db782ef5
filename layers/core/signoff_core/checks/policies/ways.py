"""The ways in which a token can pass a node."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from signoff_core.checks.gaps import branches
from signoff_core.conditions.solver import Claim
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.nodes import Approval, Choice, EdgeType, End, Parallel, Subprocess, Verdict

How: TypeAlias = Literal["onward", "person", "rejection", "automatic", "skip", "timeout", "empty", "self", "repeat"]


class Way(NamedTuple):
    node_id: str
    how: How
    targets: tuple[str, ...]
    claims: tuple[Claim, ...] = ()
    """What must be so when the token arrives."""
    verdict: Verdict | None = None


def ways_through(process: Process, node: Node) -> list[Way]:
    """Those that lead forward. Going back undoes the visit, so the run that stands at the end never takes it."""
    return [way for way in _ways(process, node) if not any(process.leads_back(node.id, to) for to in way.targets)]


def _ways(process: Process, node: Node) -> Iterator[Way]:
    def along(edge: Edge | None, how: How, verdict: Verdict | None, *claims: Claim) -> list[Way]:
        return [Way(node.id, how, (edge.target,), claims, verdict)] if edge else []

    rejected = node.edge_of(EdgeType.REJECTED)
    match node.data:
        case End(outcome=outcome):
            yield from [] if outcome == "rejected" else [Way(node.id, "onward", ())]
        case Choice():
            yield from (Way(node.id, "onward", (edge.target,), claims) for edge, claims in branches(node))
        case Parallel():
            yield Way(node.id, "onward", tuple(edge.target for edge in node.outgoing))
        case Subprocess():
            yield from along(node.onward, "onward", "approved") + along(rejected, "rejection", "rejected")
        case Approval(approve_type="auto-approve"):
            yield from along(node.onward, "automatic", "approved")
        case Approval(approve_type="auto-reject"):
            yield from along(rejected, "automatic", "rejected")
        case Approval(skip_when=skip_when) as step:
            asked = [Claim(skip_when.tree, False)] if skip_when else []
            for how in _approvals(process, node, step):
                yield from along(node.onward, how, "approved", *asked)
            if skip_when:
                yield from along(node.onward, "skip", "approved", Claim(skip_when.tree, True))
            yield from along(rejected, "rejection", "rejected", *asked)
        case _:
            yield from along(node.onward, "onward", None)


def _approvals(process: Process, node: Node, step: Approval) -> Iterator[How]:
    yield "person"
    if step.times_out_to("approve"):
        yield "timeout"
    if step.empty_assignee == "approve":
        yield "empty"
    if step.self_approval == "skip":
        yield "self"
    if step.repeat_approver != "ask" and any(
        other.is_human_approval and not process.leads_back(other.id, node.id) for other in process.nodes.values()
    ):
        yield "repeat"
