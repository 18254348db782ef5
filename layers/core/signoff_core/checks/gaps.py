"""A gateway has a branch for every input, and an input for every branch."""

from collections.abc import Iterator

from signoff_core.checks.formulas import data_shape, fields_written
from signoff_core.conditions.solver import Claim, Solver, shown
from signoff_core.conditions.tree import Path
from signoff_core.conditions.typecheck import BOOLEAN, faults_of
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Edge, Node, Process

_NODES_LOOKED_BACK = 8
_STEPS_OF_A_GATEWAY = 40_000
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

    gateways = [n for n in process.nodes.values() if n.data.chooses and all(map(is_readable, n.outgoing))]
    leading_to = {edge.id: claims for gateway in gateways for edge, claims in branches(gateway)}
    written = frozenset[Path]().union(*(fields_written(process, node) for node in process.nodes.values()))
    problems: list[Problem] = []
    warnings: list[Problem] = []
    in_all = _STEPS_IN_ALL
    for gateway in gateways:
        in_all += _STEPS_KEPT_FOR_EACH
        solver.allow(_STEPS_OF_A_GATEWAY, in_all=in_all)
        if found := _gap(gateway, approach_to(process, gateway, leading_to), solver):
            (problems if found.code == "CONDITION_GAP" else warnings).append(found)
    for gateway in gateways:
        in_all += _STEPS_KEPT_FOR_EACH
        solver.allow(_STEPS_OF_A_GATEWAY, in_all=in_all)
        approach = [claim._replace(unsure=written) for claim in approach_to(process, gateway, leading_to)]
        warnings += _dead_branches(gateway, approach, solver)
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


def approach_to(process: Process, node: Node, leading_to: dict[str, tuple[Claim, ...]]) -> list[Claim]:
    """What the gateways just before the node have found, back to where routes meet."""
    claims: list[Claim] = []
    for _ in range(_NODES_LOOKED_BACK):
        if len(node.incoming) != 1:
            break
        claims += leading_to.get(node.incoming[0].id, ())
        node = process.nodes[node.incoming[0].source]
    return claims


def _gap(gateway: Node, approach: list[Claim], solver: Solver) -> Problem | None:
    none_match = [Claim(edge.data.condition.tree, False) for edge in gateway.outgoing if edge.data.condition]
    if not none_match or len(none_match) < len(gateway.outgoing) or solver.impossible(none_match):
        return None
    if witness := solver.find(none_match):
        # A sample that also finds its way to the gateway is the easier to try out.
        witness = (approach and solver.find([*approach, *none_match])) or witness
        message = msg("check.gap", step=gateway, data=shown(witness.data), starter=witness.outside_note)
        return Problem.of("CONDITION_GAP", message, gateway.id, sample=witness.data)
    message = msg("check.gap_undecided", step=gateway)
    return Problem.of("COVERAGE_UNDECIDED", message, gateway.id)


def _dead_branches(gateway: Node, approach: list[Claim], solver: Solver) -> Iterator[Problem]:
    if approach and solver.impossible(approach):
        # The branch that leads here has its own warning.
        approach = []
    for edge, claims in branches(gateway):
        # A default edge that no valid input needs is still good practice.
        if edge.data.condition and solver.impossible([*approach, *claims]):
            if solver.impossible(claims[-1:]):
                cause = msg("check.dead_condition")
            elif solver.impossible(claims):
                cause = msg("check.dead_shadowed")
            else:
                cause = msg("check.dead_upstream")
            message = msg("check.dead_branch", edge=edge.id, step=gateway, cause=cause)
            yield Problem.of("DEAD_BRANCH", message, gateway.id, edge.id)
    default = next((n for n, edge in enumerate(gateway.outgoing) if edge.data.condition is None), len(gateway.outgoing))
    for edge in gateway.outgoing[default + 1 :]:
        if edge.data.condition:
            message = msg("check.dead_after_default", edge=edge.id, step=gateway, default=gateway.outgoing[default].id)
            yield Problem.of("DEAD_BRANCH", message, gateway.id, edge.id)
