"""A condition or expression among a node's settings."""

from signoff_core import conditions
from signoff_core.model.exact import Json


class Formula:
    __slots__ = ("source", "tree")

    def __init__(self, source: Json) -> None:
        """Raises `ValueError` with the reason when the source does not parse."""
        self.source = source
        self.tree: conditions.Expr = conditions.parse(source)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.tree == other.tree

    def __hash__(self) -> int:
        return hash(self.tree)
