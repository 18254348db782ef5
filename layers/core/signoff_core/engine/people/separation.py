"""Separation of duties. The gate asks it about everyone who gains or casts a vote."""

from collections.abc import Iterable

from signoff_core.engine.events.lifecycle import DecidersNoted
from signoff_core.engine.people.resolver import MEMBERSHIPS, StepResolver
from signoff_core.engine.run import Run
from signoff_core.engine.state import Lineage
from signoff_core.model.messages import Message, msg
from signoff_core.model.people import User
from signoff_core.process.rules import Rule


class Separation:
    """Who may not decide at one node, as things stand."""

    def __init__(self, run: Run, node_id: str) -> None:
        lineage = run.state.header.lineage
        excluded = (*run.process.excluded, *map(Rule, lineage.excluded if lineage else ()))
        self._resolver = StepResolver(run, node_id)
        self._memberships = [rule for rule in excluded if rule.strategy in MEMBERSHIPS]
        self._barred = {
            user: msg("people.excluded", rule=rule.text)
            for rule in excluded
            if rule.strategy not in MEMBERSHIPS
            for user in self._resolver.people(rule)
        }
        for other in _rivals(run, node_id):
            self._barred |= dict.fromkeys(
                run.state.deciders.get(other, ()), msg("people.decided_other", step=run.process.nodes.get(other, other))
            )

    def objection(self, user: User) -> Message | None:
        for rule in self._memberships:
            if self._resolver.covers(rule, user, denial=True):
                return msg("people.excluded", rule=rule.text)
        return self._barred.get(user.id)

    def as_rules(self) -> tuple[str, ...]:
        named = [f"user:{user}" for user in self._barred]
        return (*(rule.text for rule in self._memberships), *named)


def lineage_at(run: Run, node_id: str) -> Lineage:
    """A child started at the node is bound by the same separation."""
    header = run.state.header
    depth = (header.lineage.depth if header.lineage else 0) + 1
    return Lineage(header.id, depth, Separation(run, node_id).as_rules(), _is_watched(run, node_id))


def applies(run: Run) -> bool:
    stated = run.process.specification.settings.separation
    return bool(stated.exclude or stated.distinct or run.state.header.lineage)


def note_deciders(run: Run, node_id: str, users: Iterable[str]) -> None:
    if not (applies(run) and _is_watched(run, node_id)):
        return
    if new := tuple(user for user in dict.fromkeys(users) if user not in run.state.deciders.get(node_id, ())):
        run.emit(DecidersNoted(node_id=node_id, users=new))


def _rivals(run: Run, node_id: str) -> list[str]:
    sets = run.process.specification.settings.separation.distinct
    return [other for nodes in sets if node_id in nodes for other in nodes if other != node_id]


def _is_watched(run: Run, node_id: str) -> bool:
    lineage = run.state.header.lineage
    return bool(lineage and lineage.reports_deciders) or bool(_rivals(run, node_id))
