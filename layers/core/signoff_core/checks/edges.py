"""The out-edges that each kind of node needs, and the edge settings that it heeds."""

from signoff_core.checks.findings import Findings
from signoff_core.model.messages import Message, msg
from signoff_core.process.graph import Edge, Node
from signoff_core.process.nodes import EdgeType


def check_settings(node: Node, findings: Findings) -> None:
    for edge in node.outgoing:
        if not node.data.chooses:
            findings.idle(edge, ("condition",), msg("check.idle_condition"))
        if not (node.data.chooses or node.data.forks):
            findings.idle(edge, ("order",), msg("check.idle_order"))
        if edge.data.edge_type is not EdgeType.NORMAL and not node.data.decides:
            findings.idle(edge, ("edgeType",), msg("check.idle_edge_type"))


def check_routes(node: Node, findings: Findings) -> None:
    if node.data.ends:
        for edge in node.outgoing:
            findings.refuse(edge, "EDGE_FROM_END", msg("check.edge_from_end"))
    elif not node.outgoing:
        findings.refuse(node, "MISSING_EDGE", msg("check.no_exit"))
    elif node.data.decides:
        _check_decision(node, findings)
    elif node.data.chooses:
        _check_choice(node, findings)
    elif not node.data.forks:
        _only_one(node.outgoing, msg("check.any_exit"), findings)


def _only_one(edges: list[Edge], what: Message, findings: Findings) -> None:
    for extra in edges[1:]:
        findings.refuse(extra, "SEVERAL_EDGES", msg("check.several_exits", what=what, edge=edges[0].id))


def _check_decision(node: Node, findings: Findings) -> None:
    typed = {kind: [edge for edge in node.outgoing if edge.data.edge_type is kind] for kind in EdgeType}
    _only_one(typed[EdgeType.NORMAL], msg("check.normal_exit"), findings)
    _only_one(typed[EdgeType.APPROVED], msg("check.approved_exit"), findings)
    _only_one(typed[EdgeType.REJECTED], msg("check.rejected_exit"), findings)
    if node.onward is None and node.data.verdict != "rejected":
        findings.refuse(node, "MISSING_EDGE", msg("check.no_approved_exit"))
    if typed[EdgeType.APPROVED] and typed[EdgeType.NORMAL]:
        message = msg("check.normal_unused")
        findings.warn(typed[EdgeType.NORMAL][0], "UNUSED_EDGE", message)


def _check_choice(node: Node, findings: Findings) -> None:
    defaults = [edge for edge in node.outgoing if "condition" not in edge.stated]
    for extra in defaults[1:]:
        message = msg("check.several_defaults", edge=defaults[0].id)
        findings.refuse(extra, "SEVERAL_DEFAULTS", message)
    first_with: dict[int, Edge] = {}
    for edge in node.outgoing:
        if "condition" in edge.stated and "order" not in edge.stated:
            findings.refuse(edge, "MISSING_ORDER", msg("check.no_order"))
        elif edge.data.order is not None and (tied := first_with.setdefault(edge.data.order, edge)) is not edge:
            message = msg("check.order_tie", order=edge.data.order, edge=tied.id)
            findings.warn(edge, "ORDER_TIE", message)
