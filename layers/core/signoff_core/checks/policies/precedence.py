"""Which nodes come after which in one pass through a graph, and which can run at the same time."""

from collections.abc import Mapping
from functools import cached_property, reduce
from operator import or_
from typing import Any, TypeVar

from signoff_core.checks.walks import reverse_postorder
from signoff_core.process.graph import Process

T = TypeVar("T")
S = TypeVar("S", int, frozenset[Any])


class Precedence:
    def __init__(self, process: Process) -> None:
        self._process = process
        self.successors = {
            node.id: [edge.target for edge in node.outgoing if not process.leads_back(node.id, edge.target)]
            for node in process.nodes.values()
        }
        self.rank = {node_id: rank for rank, node_id in enumerate(reverse_postorder(self.successors, process.start.id))}
        """Of the reachable nodes. Only an edge of a loop that has several entrances leads to a lower rank."""
        # As bits, since the sets of a long graph would take hundreds of megabytes.
        self._reach = self._spread({node_id: 1 << rank for node_id, rank in self.rank.items()})

    def leads_to(self, source: str, target: str) -> bool:
        """Forward, or by staying where it is."""
        return target in self.rank and bool(self._reach.get(source, 0) >> self.rank[target] & 1)

    def gather(self, held: Mapping[str, frozenset[T]]) -> dict[str, frozenset[T]]:
        """For each node, what it and every node that it leads forward to hold."""
        return self._spread({node_id: held.get(node_id, frozenset()) for node_id in self.rank})

    def _spread(self, gathered: dict[str, S]) -> dict[str, S]:
        growing = True
        while growing:
            growing = False
            for node_id in reversed(self.rank):
                wider = reduce(or_, (gathered[target] for target in self.successors[node_id]), gathered[node_id])
                growing |= wider != gathered[node_id]
                gathered[node_id] = wider
        return gathered

    @cached_property
    def loop_targets(self) -> frozenset[str]:
        """The nodes that a drawn edge can go back to."""
        return frozenset(
            edge.target for edge in self._process.edges.values() if self.leads_to(edge.target, edge.source)
        )

    def may_overlap(self, one: str, other: str) -> bool:
        if one not in self.rank or other not in self.rank:
            return False
        first, second = sorted((one, other), key=self.rank.__getitem__)
        if self.leads_to(first, second) and not self.leads_to(second, first):
            return False
        dominators = self._process.dominators
        if dominators.dominates(one, other) or dominators.dominates(other, one):
            return False
        # The two tokens must part at a fork, and pass no node in common after it.
        return any(dominators.part_below(fork, one, other) and self._parts(fork, one, other) for fork in self._forks)

    @cached_property
    def _forks(self) -> list[str]:
        nodes = self._process.nodes
        return [n for n in self.rank if nodes[n].data.forks and len(self.successors[n]) > 1]

    def _parts(self, fork: str, one: str, other: str) -> bool:
        to_one, to_other = (
            {n for n, target in enumerate(self.successors[fork]) if self.leads_to(target, node_id)}
            for node_id in (one, other)
        )
        return bool(to_one and to_other) and len(to_one | to_other) > 1
