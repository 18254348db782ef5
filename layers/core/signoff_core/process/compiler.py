"""From a specification to a `Process`, noting whatever cannot be read."""

from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar
from zoneinfo import ZoneInfo

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.conditions import reads, tree
from signoff_core.model import limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg, reason_of
from signoff_core.model.problems import Problem
from signoff_core.model.specification import Frozen, Policy, Specification
from signoff_core.process import cells
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Edge, Node, Process, Requirement
from signoff_core.process.nodes import SHAPES, Approval, EdgeData
from signoff_core.process.numbering import NumberFormat
from signoff_core.process.rules import Rule

T = TypeVar("T")

# A specification with no graph runs as this one.
_STRAIGHT_THROUGH = {
    "nodes": [{"id": "start", "shape": "wf-start"}, {"id": "end", "shape": "wf-end"}],
    "edges": [{"id": "start-end", "source": "start", "target": "end"}],
}


def compile_process(specification: Specification, frozen: Frozen) -> tuple[Process, list[Problem]]:
    """The process, without the cells and settings that the problems name. Its graph must be normalised."""
    graph = specification.body.graph
    reader = _Reader()
    reader.read_graph(_STRAIGHT_THROUGH if graph is UNSET else graph)
    settings = specification.settings
    policies = [reader.policy(policy) for policy in settings.policies]
    checks = [
        (reader.parse(Formula, each.check, msg("common.process_setting", key="validations")), each.message)
        for each in settings.validations
    ]
    excluded = [reader.parse(Rule, text, msg("setting.exclude")) for text in settings.separation.exclude]
    form = frozen.forms.get(specification.input_type.form or "")
    schema = form.schema if form else specification.input_type.schema or None
    process = Process(
        specification=specification,
        frozen=frozen,
        nodes=reader.nodes,
        edges=reader.edges,
        schema=schema,
        zone=reader.parse(_zone, settings.timezone, msg("common.process_setting", key="timezone"))
        if settings.timezone
        else None,
        policies=tuple(filter(None, policies)),
        excluded=tuple(rule for rule in excluded if rule),
        computed=reader.in_working_order(reader.formulas(settings.computed, "computed"), schema),
        validations=tuple((check, message) for check, message in checks if check),
        totals=reader.formulas(settings.totals, "totals"),
        number_format=reader.parse(
            NumberFormat, settings.number_format, msg("common.process_setting", key="number_format")
        )
        if settings.number_format
        else None,
    )
    return process, reader.problems


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError(msg("setting.zone", name=name)) from None


def _edge_rank(edge: Edge) -> tuple[bool, bool, int]:
    unordered = edge.data.order is None
    return unordered and "condition" not in edge.stated, unordered, edge.data.order or 0


class _Reader:
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.edges: dict[str, Edge] = {}
        self.problems: list[Problem] = []
        self._drawn: dict[str, JsonObject] = {}
        self._ids: set[str] = set()

    def read_graph(self, graph: JsonObject) -> None:
        for position, cell in enumerate(graph["nodes"], 1):
            if node_id := self._claim_id(cell, "node", position):
                self._read_node(node_id, cell)
        for position, cell in enumerate(graph["edges"], 1):
            if edge_id := self._claim_id(cell, "edge", position):
                self._read_edge(edge_id, cell)
        for node in self.nodes.values():
            node.outgoing.sort(key=_edge_rank)

    def parse(self, parser: Callable[[Json], T], source: Json, where: Message) -> T | None:
        try:
            return parser(source)
        except ValueError as error:
            self.problems.append(
                Problem.of("INVALID_SETTING", msg("setting.invalid_at", where=where, reason=reason_of(error)))
            )
            return None

    def policy(self, policy: Policy) -> Requirement | None:
        where = msg("setting.policy", name=policy.name)
        when = self.parse(Formula, policy.when, where)
        authority = None if policy.authority is UNSET else self.parse(Formula, policy.authority, where)
        return Requirement(policy.name, when, policy.require, authority) if when else None

    def formulas(self, sources: dict[str, str], key: str) -> dict[str, Formula]:
        read = {
            name: self.parse(Formula, text, msg("setting.entry", key=key, name=name)) for name, text in sources.items()
        }
        return {name: formula for name, formula in read.items() if formula}

    def in_working_order(self, computed: dict[str, Formula], schema: JsonObject | None) -> dict[str, Formula]:
        """A field that looks something up comes as late as it can, since the table may read other computed fields."""
        paths = {name: reads.top_fields(formula.tree, schema) for name, formula in computed.items()}
        order = TopologicalSorter(
            {name: {p[0] for p in read if p and p[0] in computed} for name, read in paths.items()}
        )
        try:
            order.prepare()
        except CycleError as error:
            self.problems.append(Problem.of("INVALID_SETTING", msg("setting.computed_cycle", fields=error.args[1][1:])))
            return {}
        ready, done = list[str](), list[str]()
        while ready := sorted([*ready, *order.get_ready()], key=lambda name: (tree.ANY_FIELD in paths[name], name)):
            done.append(ready.pop(0))
            order.done(done[-1])
        return {name: computed[name] for name in done}

    def _claim_id(self, cell: JsonObject, kind: str, position: int) -> str | None:
        found = cells.cell_id(cell.get("id"))
        if found is None:
            message = msg("setting.no_id", kind=kind, position=position, most=limits.ID_CHARACTERS)
            self.problems.append(Problem.of("INVALID_ID", message))
        elif found in self._ids:
            node_id, edge_id = (found, None) if kind == "node" else (None, found)
            message = msg("setting.duplicate_id", id=found)
            self.problems.append(Problem.of("DUPLICATE_ID", message, node_id, edge_id))
        else:
            self._ids.add(found)
            return found
        return None

    def _read_node(self, node_id: str, cell: JsonObject) -> None:
        self._drawn[node_id] = cell
        shape = cell.get("shape")
        if not isinstance(shape, str) or shape not in SHAPES:
            message = msg("setting.unknown_shape", step=node_id, shape=str(shape)[:100], known=", ".join(SHAPES))
            self.problems.append(Problem.of("UNKNOWN_SHAPE", message, node_id))
            return
        data, stated, faults = cells.read_data(cell, SHAPES[shape])
        if isinstance(data, Approval) and "approvalMode" not in stated and any(r.asks_in_turn for r in data.rules):
            data = replace(data, approval_mode="sequential")
        self.problems += [
            Problem.of(
                code,
                msg("setting.of_node", at={"id": node_id, "title": cells.title_of(cell) or node_id}, fault=fault),
                node_id,
            )
            for code, fault in faults
        ]
        self.nodes[node_id] = Node(node_id, cells.title_of(cell) or node_id, data, stated)

    def _read_edge(self, edge_id: str, cell: JsonObject) -> None:
        source, target = (self._attached(edge_id, cell, side) for side in ("source", "target"))
        data, stated, faults = cells.read_data(cell, EdgeData)
        self.problems += [
            Problem.of(code, msg("setting.of_edge", edge=edge_id, fault=fault), edge_id=edge_id)
            for code, fault in faults
        ]
        if source and target:
            edge = self.edges[edge_id] = Edge(edge_id, source.id, target.id, data, stated)
            source.outgoing.append(edge)
            target.incoming.append(edge)

    def _attached(self, edge_id: str, cell: JsonObject, side: str) -> Node | None:
        node_id, port = cells.end_of(cell, side)
        if node_id is None or node_id not in self._drawn:
            message = msg(
                "setting.edge_astray" if node_id else "setting.edge_loose", edge=edge_id, side=side, step=node_id
            )
            self.problems.append(Problem.of("DANGLING_EDGE", message, edge_id=edge_id))
            return None
        if port is not None and port not in cells.ports_of(self._drawn[node_id]):
            message = msg("setting.unknown_port", edge=edge_id, port=port, step=node_id)
            self.problems.append(Problem.of("UNKNOWN_PORT", message, node_id, edge_id))
        return self.nodes.get(node_id)
