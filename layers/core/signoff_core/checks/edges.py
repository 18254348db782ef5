"""The out-edges that each kind of node needs, and the edge settings that it heeds."""

from signoff_core.checks.findings import Findings
from signoff_core.process.graph import Edge, Node
from signoff_core.process.nodes import Approval, Choice, EdgeType, End, Parallel, Subprocess

_FORK = "To take both at once, put a wf-parallel after the node; to take one of them, a wf-condition"


def check_settings(node: Node, findings: Findings) -> None:
    for edge in node.outgoing:
        if not isinstance(node.data, Choice):
            findings.idle(edge, ("condition",), "here. Only a wf-condition or wf-exclusive node tests its edges")
        if not isinstance(node.data, Choice | Parallel):
            findings.idle(edge, ("order",), "here, since this node does not go through its edges in turn. Remove it")
        if edge.data.edge_type is not EdgeType.NORMAL and not isinstance(node.data, Approval | Subprocess):
            findings.idle(edge, ("edgeType",), "here, since only an approval or a sub-process decides. Set it to 0")


def check_routes(node: Node, findings: Findings) -> None:
    match node.data:
        case End():
            for edge in node.outgoing:
                findings.refuse(edge, "EDGE_FROM_END", "nothing follows an end. Delete the edge")
        case _ if not node.outgoing:
            findings.refuse(node, "MISSING_EDGE", "no edge leaves it. Connect it to the next step or to an end")
        case Approval() | Subprocess():
            _check_decision(node, findings)
        case Choice():
            _check_choice(node, findings)
        case Parallel():
            pass
        case _:
            _only_one(node.outgoing, "an out-edge", findings)


def _only_one(edges: list[Edge], what: str, findings: Findings) -> None:
    for extra in edges[1:]:
        findings.refuse(extra, "SEVERAL_EDGES", f"the node already has {what}, {edges[0].id!r}. {_FORK}")


def _check_decision(node: Node, findings: Findings) -> None:
    typed = {kind: [edge for edge in node.outgoing if edge.data.edge_type is kind] for kind in EdgeType}
    _only_one(typed[EdgeType.NORMAL], "a Normal edge", findings)
    _only_one(typed[EdgeType.APPROVED], "an Approved edge", findings)
    _only_one(typed[EdgeType.REJECTED], "a Rejected edge", findings)
    if node.onward is None and not (isinstance(node.data, Approval) and node.data.approve_type == "auto-reject"):
        findings.refuse(node, "MISSING_EDGE", "an approval has nowhere to go. Add an edge with edgeType 1 (Approved)")
    if typed[EdgeType.APPROVED] and typed[EdgeType.NORMAL]:
        message = "it is never taken, since an approval prefers the Approved edge. For rejections set edgeType 2"
        findings.warn(typed[EdgeType.NORMAL][0], "UNUSED_EDGE", message)


def _check_choice(node: Node, findings: Findings) -> None:
    defaults = [edge for edge in node.outgoing if "condition" not in edge.stated]
    for extra in defaults[1:]:
        message = f"it has no condition, and {defaults[0].id!r} is already the default. Give one of them a condition"
        findings.refuse(extra, "SEVERAL_DEFAULTS", message)
    first_with: dict[int, Edge] = {}
    for edge in node.outgoing:
        if "condition" in edge.stated and "order" not in edge.stated:
            findings.refuse(edge, "MISSING_ORDER", "a condition needs an order. The lowest is tested first")
        elif edge.data.order is not None and (tied := first_with.setdefault(edge.data.order, edge)) is not edge:
            message = f"it shares order {edge.data.order} with {tied.id!r}, which is drawn first and so is tested first"
            findings.warn(edge, "ORDER_TIE", f"{message}. Give each edge its own order")
