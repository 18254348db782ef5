"""Which nodes come after which in one pass through a graph, and which can run at the same time."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeVar

from signoff_core.checks.walks import reverse_postorder
from signoff_core.process.graph import Process
from signoff_core.process.nodes import Parallel

T = TypeVar("T")


class Precedence:
    def __init__(self, process: Process) -> None:
        self._process = process
        self.successors = {
            node.id: [edge.target for edge in node.outgoing if not process.leads_back(node.id, edge.target)]
            for node in process.nodes.values()
        }
        self.rank = {node_id: rank for rank, node_id in enumerate(reverse_postorder(self.successors, process.start.id))}
        """Of the reachable nodes. Only an edge of a loop that has several entrances leads to a lower rank."""
        self.reach = self.gather({node_id: frozenset([node_id]) for node_id in self.rank})

    def gather(self, held: Mapping[str, frozenset[T]]) -> dict[str, frozenset[T]]:
        """For each node, what it and every node that it leads forward to hold."""
        gathered = {node_id: held.get(node_id, frozenset()) for node_id in self.rank}
        growing = True
        while growing:
            growing = False
            for node_id in reversed(self.rank):
                wider = gathered[node_id].union(*(gathered[target] for target in self.successors[node_id]))
                growing |= len(wider) > len(gathered[node_id])
                gathered[node_id] = wider
        return gathered

    @cached_property
    def loop_targets(self) -> frozenset[str]:
        """The nodes that a drawn edge can go back to."""
        return frozenset(
            edge.target for edge in self._process.edges.values() if edge.source in self.reach.get(edge.target, ())
        )

    def may_overlap(self, one: str, other: str) -> bool:
        if one not in self.rank or other not in self.rank:
            return False
        first, second = sorted((one, other), key=self.rank.__getitem__)
        if second in self.reach[first] and first not in self.reach[second]:
            return False
        dominators = self._process.dominators
        if dominators.dominates(one, other) or dominators.dominates(other, one):
            return False
        # The two tokens must part at a fork, and pass no node in common after it.
        return any(dominators.part_below(fork, one, other) and self._parts(fork, one, other) for fork in self._forks)

    @cached_property
    def _forks(self) -> list[str]:
        nodes = self._process.nodes
        return [n for n in self.rank if isinstance(nodes[n].data, Parallel) and len(self.successors[n]) > 1]

    def _parts(self, fork: str, one: str, other: str) -> bool:
        to_one, to_other = (
            {n for n, target in enumerate(self.successors[fork]) if node_id in self.reach[target]}
            for node_id in (one, other)
        )
        return bool(to_one and to_other) and len(to_one | to_other) > 1
