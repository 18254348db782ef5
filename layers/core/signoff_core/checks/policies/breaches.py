"""From a route that nothing rules out to an input, and edits, that really take it."""

from typing import NamedTuple

from signoff_core.checks.policies.routes import Edits
from signoff_core.checks.policies.survey import Survey
from signoff_core.checks.policies.ways import Way
from signoff_core.conditions import Expr, tree
from signoff_core.conditions.evaluation import same
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import Claim, Solver, Variable, Witness, overlaps, variables_of
from signoff_core.model.exact import Json, JsonObject


class Breach(NamedTuple):
    route: list[Way]
    start: Witness
    edits: dict[str, JsonObject]
    """The fields that each step changes, with their new values. Each edit is made as late as it can be, in order."""


def breach_along(
    route: list[Way], when: Expr, survey: Survey, shape: DataShape, solver: Solver, edits: Edits
) -> Breach | None:
    if len({way.node_id for way in route}) < len(route):
        return None
    editors = [way for way in route if edits is not Edits.NONE and survey.changes_by(way)]
    changes = [survey.changes_by(way) for way in editors]
    stages = _stages(route, editors, survey)
    stages[-1].append(Claim(when, True))
    read = variables_of(claim.expr for stage in stages for claim in stage)
    forbidden = [v for v in read if isinstance(v, tree.Field) and shape.input.domain(v.path).types <= {"null"}]
    start = current = solver.find(_ahead(stages, changes), dict.fromkeys(forbidden))
    if start is None or current is None:
        return None
    made: dict[str, JsonObject] = {}
    for done, editor in enumerate(editors, 1):
        edited = _edited(current, _ahead(stages[done:], changes[done:]), changes[done - 1], solver)
        if edited is None:
            return None
        names = [name for name in current.data | edited.data if not same(current.data.get(name), edited.data.get(name))]
        if not set(names) <= {path[0] for path in changes[done - 1]}:
            return None
        if names:
            made[editor.node_id] = {name: edited.data.get(name) for name in names}
        current = edited
    return Breach(route, start, made)


def _stages(route: list[Way], editors: list[Way], survey: Survey) -> list[list[Claim]]:
    """The claims that are tested before the first edit, after it, after the second, and so on."""
    stages: list[list[Claim]] = [[] for _ in range(len(editors) + 1)]
    numbers = {way.node_id: number for number, way in enumerate(editors, 1)}
    arrival = {route[0].node_id: 0}
    for way in route:
        stages[arrival[way.node_id]] += way.claims
        for target in way.targets:
            arrival[target] = max(arrival.get(target, 0), numbers.get(way.node_id, arrival[way.node_id]))
    return stages


def _ahead(stages: list[list[Claim]], changes: list[frozenset[tree.Path]]) -> list[Claim]:
    """The first stage's claims, and the later ones' as far as no edit in between can see to them."""
    claims, unsure = list(stages[0]), frozenset[tree.Path]()
    for stage, changed in zip(stages[1:], changes, strict=True):
        unsure |= changed
        claims += [Claim(claim.expr, claim.result, unsure) for claim in stage]
    return claims


def _edited(current: Witness, claims: list[Claim], changing: frozenset[tree.Path], solver: Solver) -> Witness | None:
    free = {
        v for v in variables_of(c.expr for c in claims) if isinstance(v, tree.Field) and overlaps([v.path], changing)
    }
    kept: dict[Variable, Json] = {
        variable: value
        for variable, value in current.values.items()
        if not (isinstance(variable, tree.Field) and overlaps([variable.path], frozenset(v.path for v in free)))
    }
    return solver.find(claims, current.values) or solver.find(claims, kept)
