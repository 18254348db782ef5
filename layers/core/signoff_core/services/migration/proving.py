"""The whole of a migration but its reads and writes: the engine's part, and the proofs of the publish checks."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import chain

from signoff_core.checks.soundness import Position, fault_from
from signoff_core.conditions import EvaluationError
from signoff_core.engine import migration
from signoff_core.engine.events import AnyEvent
from signoff_core.engine.migration.objections import objections
from signoff_core.engine.migration.plan import Plan
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Instance, Token
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process
from signoff_core.services.migration.policies import evasions
from signoff_core.services.migration.secrecy import disclosures
from signoff_core.wire.migration import StepMove


class Refused(StateConflict):
    def __init__(self, version: str, problems: list[Problem]) -> None:
        super().__init__(msg("migration.refused", version=version, text=problems[0].message), problems=problems)
        self.problems = problems


def check_map(node_map: Mapping[str, str], sources: Iterable[Process], new: Process) -> None:
    """`sources` are the versions that instances may come from. They are read only as far as needed."""
    for target in node_map.values():
        if target not in new.nodes:
            raise InvalidArgument(msg("migration.unknown_target", step=target))
    unknown, unread = set(node_map), iter(sources)
    while unknown and (old := next(unread, None)):
        unknown -= old.nodes.keys()
    if unknown:
        raise InvalidArgument(msg("migration.unknown_source", step=min(unknown)[:128]))


def move(
    run: Run, new: Process, version: str, node_map: Mapping[str, str], actor: str | None, history: Iterable[AnyEvent]
) -> list[StepMove]:
    """Raises `Refused`, after which the run is to be thrown away."""
    run.require_running()
    if run.state.header.version == version:
        raise StateConflict(msg("migration.already_there", version=version))
    before = Run(run.process, Instance(deepcopy(run.state), run.instance.data), run.now, run.facts)
    plan = Plan(before.state, before.process, new, node_map)
    problems = list(plan.problems())
    if not problems:
        try:
            migration.switch(run, new, plan.event(version, actor))
        except InvalidArgument as error:
            raise Refused(version, [Problem.of("INVALID_DATA", error.msg)]) from None
        problems = _examine(run, before, plan, history)
    if problems:
        raise Refused(version, problems)
    migration.resume(run, before)
    waiting_at = dict.fromkeys(map(plan.position, before.state.tokens))
    return [StepMove(node_id, plan.counterparts[node_id]) for node_id in waiting_at]


def _examine(run: Run, before: Run, plan: Plan, history: Iterable[AnyEvent]) -> list[Problem]:
    fault = fault_from(run.process, [_position(run, token) for token in run.state.tokens])
    problems: list[Problem] = []
    if before.process.hides_fields:
        history = list(history)
        problems += disclosures(run, before, plan.counterparts, history)
    try:
        problems += objections(run, before, chain(history, run.events))
        # The search for a way round a policy takes it that every run can finish.
        return problems + ([fault] if fault else evasions(run, before, plan.counterparts))
    except (Failure, EvaluationError) as failure:
        return [Problem.of(failure.code, msg("migration.people_unchecked", fault=failure.msg))]


def _position(run: Run, token: Token) -> Position:
    path = [(visit.node, visit.id) for visit in run.state.path(token.visit) if not visit.sealed]
    node_id = run.process.edges[token.edge].target if token.edge else run.node_at(token).id
    return Position(node_id, path[::-1], token.edge, token.rejections, token.superseded)
