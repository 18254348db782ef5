"""Finding the counterpart, in the new version, of everything that an instance's state names."""

from collections.abc import Iterator, Mapping

from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.state import State, Token
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Edge, Node, Process


class Plan:
    def __init__(self, state: State, old: Process, new: Process, node_map: Mapping[str, str]) -> None:
        """The map's values are nodes of the new version. Keys that the old one lacks are for other versions."""
        self._state, self._old, self._new = state, old, new
        self._stated = {node_id: target for node_id, target in node_map.items() if node_id in old.nodes}
        targets = {node_id: node_id for node_id in old.nodes} | {old.start.id: new.start.id} | self._stated
        self.counterparts = {
            node_id: target
            for node_id, target in targets.items()
            if target in new.nodes and _kind(old.nodes[node_id]) == _kind(new.nodes[target])
        }
        self._resting = [token for token in state.tokens if not token.edge]
        self._dropped = self._without_counterpart()
        self._edges = {token.id: self._edge_for(token) for token in state.tokens if token.edge}

    def position(self, token: Token) -> str:
        """The old node at which it waits."""
        return self._old.edges[token.edge].target if token.edge else self._state.visit(token.visit).node

    def problems(self) -> Iterator[Problem]:
        for node_id in dict.fromkeys((*map(self.position, self._state.tokens), *self._stated)):
            if node_id not in self.counterparts:
                yield self._unmatched(node_id)
        for token in self._state.tokens:
            node_id = self.position(token)
            target = self.counterparts.get(node_id)
            if target and token.edge and self._edges[token.id] is None:
                source = self._old.edges[token.edge].source
                message = msg(
                    "migration.join",
                    source=self._old.nodes[source],
                    join=self._old.nodes[node_id],
                    target=self._new.nodes[target],
                )
                yield Problem.of("NO_COUNTERPART", message, node_id)
            elif target and token.child and _callee(self._old, node_id) != _callee(self._new, target):
                message = msg("migration.other_child", step=self._old.nodes[node_id], target=self._new.nodes[target])
                yield Problem.of("OTHER_KIND", message, node_id)

    def event(self, version: str, actor: str | None) -> InstanceMigrated:
        """For a plan with no problems."""
        state, timeout = self._state, self._new.specification.timeout_ms
        return InstanceMigrated(
            actor=actor,
            from_version=state.header.version,
            version=version,
            nodes={node_id: target for node_id, target in self.counterparts.items() if target != node_id},
            dropped=tuple(sorted(self._dropped)),
            sealed=tuple(sorted(self._now_ahead())),
            arrivals={token_id: edge.id for token_id, edge in self._edges.items() if edge},
            untimed=tuple(token.id for token in self._resting if token.due and self._is_untimed(token)),
            deadline=state.started_at + timeout if timeout else None,
        )

    def _unmatched(self, node_id: str) -> Problem:
        target = self._new.nodes.get(self._stated.get(node_id, node_id))
        if target is None:
            message = msg("migration.no_counterpart", step=self._old.nodes[node_id])
            return Problem.of("NO_COUNTERPART", message, node_id)
        kinds = _kind(self._old.nodes[node_id]), _kind(target)
        message = msg(
            "migration.other_kind", step=self._old.nodes[node_id], kind=kinds[0], target=target, target_kind=kinds[1]
        )
        return Problem.of("OTHER_KIND", message, node_id)

    def _without_counterpart(self) -> set[int]:
        """Where several nodes become one, the visit at which the instance waits stands for it, else the latest."""
        waiting = {token.visit for token in self._resting}
        ranked = sorted(self._state.visits, key=lambda visit: (visit.id in waiting, visit.id))
        owners = {self.counterparts.get(visit.node): visit.node for visit in ranked}
        kept = {node_id for target, node_id in owners.items() if target}
        return {visit.id for visit in ranked if visit.node not in kept and visit.id not in waiting}

    def _edge_for(self, token: Token) -> Edge | None:
        """The in-edge that the token's branch now ends in. Steps added to a finished branch are behind it."""
        old = self._old.edges[token.edge or ""]
        join = self._new.nodes.get(self.counterparts.get(old.target, ""))
        awaited = self._new.awaited(join) if join else []
        for visit in self._state.path(token.visit):
            if visit.id in self._dropped or visit.sealed or visit.node not in self.counterparts:
                continue
            source = self.counterparts[visit.node]
            direct = [edge for edge in awaited if edge.source == source]
            twins = [edge for edge in self._old.nodes[old.target].incoming if edge.source == old.source]
            if len(direct) == len(twins):
                return direct[twins.index(old)]
            if direct or self._new.nodes[source].data.forks:
                return _likeliest(old, direct) or next((edge for edge in awaited if edge.id == old.id), None)
            ahead = self._new.ahead(source)
            return _likeliest(old, [edge for edge in awaited if edge.source in ahead])
        return None

    def _now_ahead(self) -> set[int]:
        found: set[int] = set()
        for token in self._state.tokens:
            node_id = self.position(token)
            was, now = self._old.ahead(node_id), self._new.ahead(self.counterparts[node_id])
            past = (visit for visit in self._state.path(token.visit) if visit.id not in self._dropped)
            found |= {v.id for v in past if self.counterparts[v.node] in now and v.node not in was}
        return found

    def _is_untimed(self, token: Token) -> bool:
        settings = self._new.nodes[self.counterparts[self.position(token)]].voting
        return settings is not None and not settings.ladder


def _kind(node: Node) -> str:
    automatic = node.data.decides and node.data.verdict is not None
    return f"an automatic {node.data.shape}" if automatic else f"a {node.data.shape}"


def _callee(process: Process, node_id: str) -> str | None:
    child = process.frozen.children.get(node_id)
    return child.definition_id if child else None


def _likeliest(old: Edge, candidates: list[Edge]) -> Edge | None:
    same_id = [edge for edge in candidates if edge.id == old.id]
    same_type = [edge for edge in candidates if edge.data.edge_type is old.data.edge_type]
    return next((found[0] for found in (candidates, same_id, same_type) if len(found) == 1), None)
