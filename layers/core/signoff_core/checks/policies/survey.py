"""What the proofs of all a process's policies share: the ways through each node, and who can change what."""

from functools import cached_property

from signoff_core.checks.formulas import fields_written
from signoff_core.checks.policies.precedence import Precedence
from signoff_core.checks.policies.ways import Way, ways_through
from signoff_core.conditions import fields
from signoff_core.conditions.solver import overlaps, variables_of
from signoff_core.conditions.tree import Path
from signoff_core.process.graph import Process

_NONE: frozenset[Path] = frozenset()


class Survey:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.precedence = Precedence(process)
        self.ways = {node_id: ways_through(process, process.nodes[node_id]) for node_id in self.precedence.rank}
        tested = {node_id: {c.expr for way in ways for c in way.claims} for node_id, ways in self.ways.items()}
        self.fields_of = {e: fields(e) for e in set().union(*tested.values(), (p.when.tree for p in process.policies))}
        self.read = _NONE.union(*self.fields_of.values())
        self.read_from = self.precedence.gather({n: frozenset(variables_of(exprs)) for n, exprs in tested.items()})
        loose = [path for path in self.read if not process.is_material(path)]
        written = {node_id: fields_written(process, process.nodes[node_id]) for node_id in self.ways}
        self.changes = {n: frozenset(p for p in loose if overlaps([p], paths)) for n, paths in written.items() if paths}
        """For each node, the fields that conditions read and it can change unnoticed."""
        self.changes_from = self.precedence.gather(self.changes)

    @cached_property
    def changes_beside(self) -> dict[str, frozenset[Path]]:
        """For each node with a condition, what a parallel branch can change before or after it is evaluated."""
        return {
            node_id: _NONE.union(*(p for n, p in self.changes.items() if p and self.precedence.may_overlap(node_id, n)))
            for node_id, ways in self.ways.items()
            if any(way.claims for way in ways)
        }

    def changes_by(self, way: Way) -> frozenset[Path]:
        acts = way.how in ("onward", "person") or (way.how == "rejection" and self.is_human(way.node_id))
        return self.changes.get(way.node_id, _NONE) if acts else _NONE

    def is_human(self, node_id: str) -> bool:
        return self.process.nodes[node_id].is_human_approval

    def ways_without(self, required: str | frozenset[str]) -> dict[str, list[Way]]:
        """The ways from which an approved end can be reached with no person's approval at a required node."""
        required = frozenset([required]) if isinstance(required, str) else required
        open_ways: dict[str, list[Way]] = {node_id: [] for node_id in self.ways}
        growing = True
        while growing:
            growing = False
            for node_id in reversed(self.ways):
                unwanted = ("person",) if node_id in required else ("timeout", "empty", "self", "repeat")
                ways = [w for w in self.ways[node_id] if w.how not in unwanted and all(map(open_ways.get, w.targets))]
                growing |= len(ways) > len(open_ways[node_id])
                open_ways[node_id] = ways
        return open_ways
