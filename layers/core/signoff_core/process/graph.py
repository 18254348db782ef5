"""The typed graph."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import UNSET, Struct

from signoff_core.conditions import reads, tree
from signoff_core.conditions.tree import Path
from signoff_core.model import schemas
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.specification import Frozen, Specification
from signoff_core.model.times import to_ms
from signoff_core.process.dominators import Dominators
from signoff_core.process.formula import Formula
from signoff_core.process.nodes import Access, Approval, EdgeData, EdgeType, NodeData
from signoff_core.process.numbering import NumberFormat
from signoff_core.process.rules import Rule, Strategy


class Edge(Struct, frozen=True):
    id: str
    source: str
    target: str
    data: EdgeData
    stated: frozenset[str]
    """The keys of `data` that the drawing gives a value."""


@dataclass(slots=True)
class Node:
    id: str
    title: str
    data: NodeData
    stated: frozenset[str]
    outgoing: list[Edge] = field(default_factory=list)
    """In the order in which they are tried or taken: by `order`, then by position in the drawing."""
    incoming: list[Edge] = field(default_factory=list)
    voting: Approval | None = field(init=False)
    """The settings by which people vote here."""
    implies_sequence: bool = field(init=False)
    """Whether the step states no mode and has a rule whose people are asked in turn."""

    def __post_init__(self) -> None:
        step = self.voting = self.data.voting
        self.implies_sequence = bool(step and "approvalMode" not in self.stated and step.approval_mode == "sequential")

    @property
    def onward(self) -> Edge | None:
        """The edge that an approval takes, and the only one of a node that makes no choice."""
        return self.edge_of(EdgeType.APPROVED) or self.edge_of(EdgeType.NORMAL)

    def edge_of(self, kind: EdgeType) -> Edge | None:
        for edge in self.outgoing:
            if edge.data.edge_type is kind:
                return edge
        return None

    @property
    def is_human_approval(self) -> bool:
        return self.voting is not None and self.data.verdict is None


class Requirement(Struct, frozen=True):
    """A policy with its condition parsed."""

    name: str
    when: Formula
    nodes: tuple[str, ...]
    authority: Formula | None = None


@dataclass
class Process:
    specification: Specification
    frozen: Frozen
    nodes: dict[str, Node]
    edges: dict[str, Edge]
    schema: JsonObject | None
    """The input's JSON Schema, stated or frozen from a form."""
    zone: ZoneInfo | None
    policies: tuple[Requirement, ...]
    excluded: tuple[Rule, ...]
    computed: dict[str, Formula]
    """Each comes after those that it reads."""
    validations: tuple[tuple[Formula, str], ...]
    totals: dict[str, Formula]
    number_format: NumberFormat | None

    @cached_property
    def start(self) -> Node:
        return next(node for node in self.nodes.values() if node.data.begins)

    @cached_property
    def dominators(self) -> Dominators:
        links = {node.id: [edge.target for edge in node.outgoing] for node in self.nodes.values()}
        return Dominators(links, self.start.id)

    @cached_property
    def required_nodes(self) -> frozenset[str]:
        """The steps that a policy requires."""
        return frozenset(node for policy in self.policies for node in policy.nodes)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return (*self.excluded, *(rule for node in self.nodes.values() for rule in node.data.all_rules))

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        """Every expression that is worked out on this process's data."""
        found = [
            *(rule.formula for rule in self.rules),
            *(formula for policy in self.policies for formula in (policy.when, policy.authority)),
            *(edge.data.condition for edge in self.edges.values()),
            *(formula for node in self.nodes.values() for formula in node.data.reads),
            *self.computed.values(),
            *(check for check, _ in self.validations),
            *self.totals.values(),
        ]
        return tuple(filter(None, found))

    @cached_property
    def tables(self) -> tuple[str, ...]:
        """The names of the decision tables that it reads."""
        by_rule = (name for rule in self.rules if rule.strategy is Strategy.TABLE for name in rule.ids)
        by_lookup = (each.table for formula in self.formulas for each in tree.tables(formula.tree))
        return tuple(dict.fromkeys((*by_rule, *by_lookup)))

    @cached_property
    def sources(self) -> dict[str, frozenset[Path]]:
        """The top-level fields from which each computed field is worked out, however indirectly."""
        found: dict[str, frozenset[Path]] = {}
        for name, formula in self.computed.items():
            read = frozenset(path[:1] for path in reads.top_fields(formula.tree, self.schema))
            found[name] = read.union(*(found.get(path[0], ()) for path in read if path))
        return found

    def eligible_at(self, node_id: str) -> tuple[Rule, ...] | None:
        """Return the rules for who may hold a vote at the step, or None if anyone may."""
        step = self.nodes[node_id].voting
        if step is None:
            return None
        return step.eligible or (step.rules if node_id in self.required_nodes else None)

    def is_material(self, path: tuple[str, ...]) -> bool:
        """Return whether no route that was chosen on the field's old value survives a change to it."""
        stated = self.specification.settings.material_fields
        return stated is UNSET or any(path[: field.count(".") + 1] == tuple(field.split(".")) for field in stated)

    def form_of(self, node: Node) -> JsonObject | None:
        form = self.frozen.forms.get(node.data.form_name or "")
        return form.schema if form else None

    def form_fields(self, node: Node) -> list[str]:
        form = self.form_of(node)
        return list(schemas.resolve(form, form).get("properties", {})) if form else []

    def permissions_at(self, node: Node) -> dict[str, Access]:
        """Return what the node's people may do with each top-level field. One that is not named is read-only."""
        stated = node.data.permissions
        found: dict[str, Access] = {
            **dict.fromkeys(self.form_fields(node) if node.voting else (), "write"),
            **stated,
        }
        for name, sources in self.sources.items():
            hidden = {(field,) for field, access in found.items() if access == "hidden"}
            if name not in stated and hidden and not sources.isdisjoint({*hidden, tree.ANY_FIELD}):
                found[name] = "hidden"
            elif found.get(name) in ("write", "required"):
                found[name] = "read"
        return found

    def shows(self, node: Node, field: str) -> bool:
        """Return whether the node's people see a top-level field. A copy with a form shows only that form's fields."""
        access = self.permissions_at(node).get(field)
        if access is None and node.data.informs and self.form_of(node):
            return field in self.form_fields(node)
        return access != "hidden"

    @cached_property
    def hides_fields(self) -> bool:
        return any(
            "hidden" in self.permissions_at(node).values() or (node.data.informs and self.form_of(node))
            for node in self.nodes.values()
        )

    @cached_property
    def added_fields(self) -> frozenset[str]:
        """The computed fields, and those that step forms, workers and children write."""
        fields = set(self.computed)
        for node in self.nodes.values():
            fields.update(node.data.writes, self.form_fields(node) if node.voting else ())
        return frozenset(fields)

    def leads_back(self, source: str, target: str) -> bool:
        """Return whether an edge between the two is a back edge."""
        return self.dominators.dominates(target, source)

    def ahead(self, node_id: str) -> set[str]:
        """Return the node and those that it leads forward to."""
        found, pending = {node_id}, [node_id]
        while pending:
            for edge in self.nodes[pending.pop()].outgoing:
                if edge.target not in found and not self.leads_back(edge.source, edge.target):
                    found.add(edge.target)
                    pending.append(edge.target)
        return found

    def awaited(self, join: Node) -> list[Edge]:
        """Return the in-edges on which a parallel node waits for a token."""
        if len(join.incoming) < 2:
            return join.incoming
        return [edge for edge in join.incoming if not self.leads_back(edge.source, join.id)]

    def calendar_of(self, node: Node) -> str | None:
        return node.data.calendar_name or self.specification.settings.calendar or None

    def moment(self, text: str) -> int:
        """Return a `targetTime` in milliseconds. Raises `ValueError` when it names no single moment.

        A local time that a clock change skips or repeats takes the later of its two readings, so that a timer is
        never early.
        """
        stated = datetime.fromisoformat(text)
        if stated.tzinfo is not None:
            return to_ms(stated)
        if self.zone is None:
            raise ValueError(msg("setting.no_zone"))
        return max(to_ms(stated.replace(tzinfo=self.zone, fold=fold)) for fold in (0, 1))
