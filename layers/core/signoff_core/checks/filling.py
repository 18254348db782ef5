"""Which fields are certain to be filled when a request reaches a node."""

from collections.abc import Iterable, Iterator

from signoff_core.checks import walks
from signoff_core.checks.formulas import fields_written
from signoff_core.conditions import reads, tree
from signoff_core.conditions.shapes import Shape
from signoff_core.conditions.tree import Path
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.nodes import Approval, EdgeType, Subprocess, Work


class Filling:
    """A forward data-flow analysis. It knows what steps and gateways ensure, and leaves the input to its schema."""

    def __init__(self, process: Process, wanted: Iterable[Path]) -> None:
        self._process = process
        self._wanted = frozenset[Path]().union(*map(reads.prefixes, wanted))
        self._after: dict[str, frozenset[Path]] = {}
        links = {node.id: [edge.target for edge in node.outgoing] for node in process.nodes.values()}
        order = [process.nodes[node_id] for node_id in walks.reverse_postorder(links, process.start.id)]
        effects = {node.id: list(self._effects(node)) for node in order}
        changed = bool(self._wanted)
        while changed:
            changed = False
            for node in order:
                before = self.at(node)
                for edge, emptied, filled in effects[node.id]:
                    after = frozenset(path for path in before if path[:1] not in emptied) | filled
                    changed |= self._after.get(edge.id) != after
                    self._after[edge.id] = after

    def at(self, node: Node) -> frozenset[Path]:
        if node is self._process.start:
            return frozenset()
        joined = self._process.awaited(node) if node.data.forks else []
        ways = [self._after.get(edge.id, self._wanted) for edge in node.incoming if edge not in joined]
        if joined:
            ways.append(frozenset[Path]().union(*(self._after.get(edge.id, self._wanted) for edge in joined)))
        return self._wanted.intersection(*ways)

    def at_approval(self) -> frozenset[Path]:
        """At every end that may approve the request."""
        ends = [node for node in self._process.nodes.values() if node.data.ends]
        edges = (edge for end in ends for edge in end.incoming if _may_approve(end, edge))
        return self._wanted.intersection(*(self._after.get(edge.id, self._wanted) for edge in edges))

    def _effects(self, node: Node) -> Iterator[tuple[Edge, frozenset[Path], frozenset[Path]]]:
        """Each out-edge, with the top-level fields that may have been emptied and the fields that are filled."""
        if node.data.chooses:
            passed = frozenset[Path]()
            for edge in node.outgoing:
                test = edge.data.condition.tree if edge.data.condition else tree.Truth(True)
                yield edge, frozenset(), (passed | reads.filled_when(test, True)) & self._wanted
                passed |= reads.filled_when(test, False)
            return
        written, filled = fields_written(self._process, node), self._filled_by(node)
        for edge in node.outgoing:
            if edge.data.edge_type is EdgeType.REJECTED:
                yield edge, written, frozenset()
            elif node.voting and _may_pass_unasked(node.voting):
                yield edge, written - filled, frozenset()
            else:
                yield edge, written, filled

    def _filled_by(self, node: Node) -> frozenset[Path]:
        match node.data:
            case Work(output_field=str(name)):
                return self._wanted & {(name,)}
            case Subprocess(outputs=outputs):
                return self._wanted & {(name,) for name, output in outputs.items() if not may_be_null(output.tree)}
            case Approval(form_definition_id=form_name):
                form, permissions = self._process.form_of(node), self._process.permissions_at(node)
                if form_name and form is None:
                    # A form that has not been looked up may require any field.
                    return self._wanted
                shape = Shape(form or {})

                def is_ensured(path: Path) -> bool:
                    access = permissions.get(path[0])
                    if len(path) > 1:
                        return shape.requires(path)
                    return access == "required" or (shape.ensures if access == "write" else shape.requires)(path)

                return frozenset(path for path in self._wanted if all(map(is_ensured, reads.prefixes(path))))
        return frozenset()


def _may_pass_unasked(step: Approval) -> bool:
    return (
        step.approve_type != "human"
        or step.skip_when is not None
        or step.empty_assignee == "approve"
        or step.self_approval == "skip"
        or step.repeat_approver != "ask"
        or step.times_out_to("approve")
    )


def _may_approve(end: Node, edge: Edge) -> bool:
    outcome = end.data.verdict
    return outcome == "approved" or (outcome is None and edge.data.edge_type is not EdgeType.REJECTED)


def may_be_null(expr: tree.Expr) -> bool:
    if isinstance(expr, tree.Conditional):
        return may_be_null(expr.then) or may_be_null(expr.otherwise)
    return expr == tree.NULL
