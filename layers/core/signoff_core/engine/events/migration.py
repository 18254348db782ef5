"""The event of moving an instance to another version."""

from msgspec import field
from msgspec.structs import replace

from signoff_core.engine.events.base import Event
from signoff_core.engine.state import Instance, State


class InstanceMigrated(Event, frozen=True, kw_only=True, tag="instance.migrated"):
    """Earlier events keep the node ids of the version in which they happened."""

    announced = True
    from_version: str
    version: str
    nodes: dict[str, str] = field(default_factory=dict)
    """The new id of each node whose id changes."""
    dropped: tuple[int, ...] = ()
    """Past visits that have no counterpart."""
    sealed: tuple[int, ...] = ()
    """Past visits whose nodes now lie ahead, so that reaching one is not going back."""
    arrivals: dict[int, str] = field(default_factory=dict)
    """By token, the edge on which each that waited at a join arrives there again."""
    untimed: tuple[int, ...] = ()
    """Tokens at approvals that no longer have a timeout."""
    deadline: int | None = None

    def renamed(self, node_id: str) -> str:
        return self.nodes.get(node_id, node_id)

    def apply(self, instance: Instance, at: int) -> None:
        state = instance.state
        state.header, state.deadline = replace(state.header, version=self.version), self.deadline
        self._drop_visits(state)
        for visit in state.visits:
            visit.node, visit.sealed = self.renamed(visit.node), visit.sealed or visit.id in self.sealed
        for task in state.tasks.values():
            task.node = self.renamed(task.node)
        for token in state.tokens:
            if token.id in self.arrivals:
                token.edge, token.parked = self.arrivals[token.id], False
            if token.id in self.untimed:
                token.due = None
        state.choices = {rule: self._merged(chosen) for rule, chosen in state.choices.items()}
        state.fills = {name: replace(fill, node=self.renamed(fill.node)) for name, fill in state.fills.items()}
        state.deciders = self._merged(state.deciders)

    def _drop_visits(self, state: State) -> None:
        """What followed a dropped visit now follows the one before it."""
        heirs: dict[int, int] = {}
        for visit in state.visits:
            visit.parent = heirs.get(visit.parent, visit.parent)
            if visit.id in self.dropped:
                heirs[visit.id] = visit.parent
        state.visits[:] = [visit for visit in state.visits if visit.id not in heirs]
        for token in state.tokens:
            token.visit = heirs.get(token.visit, token.visit)

    def _merged(self, people: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        merged: dict[str, tuple[str, ...]] = {}
        for node_id, users in people.items():
            merged[self.renamed(node_id)] = tuple(dict.fromkeys((*merged.get(self.renamed(node_id), ()), *users)))
        return merged
