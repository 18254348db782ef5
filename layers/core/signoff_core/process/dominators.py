"""Which nodes lie on every route from the start to another."""

from collections.abc import Iterable, Mapping, Sequence


class Dominators:
    """Each set is held as the bits of an integer: as sets, those of a long graph take hundreds of megabytes."""

    def __init__(self, links: Mapping[str, Sequence[str]], start: str) -> None:
        self._bits = {node: 1 << position for position, node in enumerate(links)}
        self._above = {start: self._bits[start]}
        pending = {start: None}
        while pending:
            source = next(iter(pending))
            del pending[source]
            for target in links[source]:
                through = self._above[source] | self._bits[target]
                narrowed = self._above.get(target, through) & through
                if narrowed != self._above.get(target):
                    self._above[target] = narrowed
                    pending[target] = None

    def reaches(self, node: str) -> bool:
        return node in self._above

    def dominates(self, above: str, node: str) -> bool:
        """A reachable node dominates itself."""
        return bool(self._above.get(node, 0) & self._bits.get(above, 0))

    def of_any(self, nodes: Iterable[str]) -> set[str]:
        found = 0
        for node in nodes:
            found |= self._above[node]
        return {node for node, bit in self._bits.items() if found & bit}

    def part_below(self, node: str, one: str, other: str) -> bool:
        """Whether everything that dominates both `one` and `other` dominates `node` too."""
        return not self._above[one] & self._above[other] & ~self._above[node]
