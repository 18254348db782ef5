"""A gateway has a branch for every input, and an input for every branch."""

from collections.abc import Iterator

from signoff_core.checks.formulas import data_shape
from signoff_core.conditions.solver import Claim, Solver, shown
from signoff_core.conditions.typecheck import BOOLEAN, faults_of
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.nodes import Choice

_STEPS_OF_A_QUESTION = 20_000
_STEPS_IN_ALL = 150_000
_STEPS_KEPT_FOR_EACH = 500
"""So that one hard gateway does not leave the plain ones after it undecided."""


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    shape = data_shape(process)
    solver = Solver(shape, process.zone)

    def is_readable(edge: Edge) -> bool:
        if edge.data.condition is None:
            return "condition" not in edge.stated
        return not faults_of(edge.data.condition.tree, BOOLEAN, shape, process.zone)

    gateways = [n for n in process.nodes.values() if isinstance(n.data, Choice) and all(map(is_readable, n.outgoing))]
    problems: list[Problem] = []
    warnings: list[Problem] = []
    in_all = _STEPS_IN_ALL
    for gateway in gateways:
        in_all += _STEPS_KEPT_FOR_EACH
        if found := _gap(gateway, solver, in_all):
            (problems if found.code == "CONDITION_GAP" else warnings).append(found)
    for gateway in gateways:
        in_all += _STEPS_KEPT_FOR_EACH
        solver.allow(_STEPS_OF_A_QUESTION * 5, in_all=in_all + _STEPS_IN_ALL)
        warnings += _dead_branches(gateway, solver)
    return problems, warnings


def branches(gateway: Node) -> Iterator[tuple[Edge, tuple[Claim, ...]]]:
    """Each edge up to the default, with what must be so for it to be the first that matches."""
    passed: tuple[Claim, ...] = ()
    for edge in gateway.outgoing:
        if edge.data.condition is None:
            yield edge, passed
            return
        yield edge, (*passed, Claim(edge.data.condition.tree, True))
        passed += (Claim(edge.data.condition.tree, False),)


def _gap(gateway: Node, solver: Solver, in_all: int) -> Problem | None:
    none_match = [Claim(edge.data.condition.tree, False) for edge in gateway.outgoing if edge.data.condition]
    if not none_match or len(none_match) < len(gateway.outgoing):
        return None
    solver.allow(_STEPS_OF_A_QUESTION, in_all=in_all)
    if solver.impossible(none_match):
        return None
    if witness := solver.find(none_match):
        message = (
            f"No branch of gateway {gateway.id!r} matches the input {shown(witness.data)}{witness.starter_note}. "
            "Widen a condition, or add a default edge"
        )
        return Problem("CONDITION_GAP", message, gateway.id, sample=witness.data)
    message = (
        f"It could not be decided whether the branches of gateway {gateway.id!r} cover every input. "
        "A request that matches none would stop there. Add a default edge to be sure"
    )
    return Problem("COVERAGE_UNDECIDED", message, gateway.id)


def _dead_branches(gateway: Node, solver: Solver) -> Iterator[Problem]:
    for edge, claims in branches(gateway):
        # A default edge that no valid input needs is still good practice.
        if edge.data.condition and solver.impossible(claims):
            if solver.impossible(claims[-1:]):
                cause = "no valid input meets its condition. Mend the condition or delete the edge"
            else:
                cause = "an earlier branch matches every input that it does. Give it a lower order, or delete it"
            message = f"Edge {edge.id!r} of gateway {gateway.id!r} can never be taken: {cause}"
            yield Problem("DEAD_BRANCH", message, gateway.id, edge.id)
    default = next((n for n, edge in enumerate(gateway.outgoing) if edge.data.condition is None), len(gateway.outgoing))
    for edge in gateway.outgoing[default + 1 :]:
        if edge.data.condition:
            message = (
                f"Edge {edge.id!r} of gateway {gateway.id!r} can never be taken: the default edge "
                f"{gateway.outgoing[default].id!r} comes before it. Remove the default edge's order"
            )
            yield Problem("DEAD_BRANCH", message, gateway.id, edge.id)
