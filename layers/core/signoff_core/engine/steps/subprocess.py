"""`wf-subprocess`. The child is an instance of its own: it starts and reports back through `step`."""

import hashlib
from collections.abc import Callable
from typing import TypeAlias

from signoff_core import conditions
from signoff_core.conditions import Scope
from signoff_core.engine import data, moves
from signoff_core.engine.events.waits import ChildEnded, ChildStarted
from signoff_core.engine.material import NO_IMPACT, Impact
from signoff_core.engine.people import separation
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Lineage, State, Token
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import sortable
from signoff_core.process.formula import Formula
from signoff_core.process.nodes import Subprocess

_TakeFiles: TypeAlias = Callable[[Json], None]
"""Attaches the files that the new data names, or refuses them."""


def perform(run: Run, token: Token, settings: Subprocess) -> None:
    node_id = run.node_at(token).id
    _, lineage = child_start(run, node_id)
    if lineage.depth > limits.SUBPROCESS_DEPTH:
        raise Failure("TOO_DEEP", msg("incident.too_deep", most=limits.SUBPROCESS_DEPTH))
    unique = hashlib.sha256(f"{run.state.header.id}|{run.state.seq}".encode()).hexdigest()
    run.emit(ChildStarted(token=token.id, node_id=node_id, child_id=sortable(run.now) + unique[:20]))


def child_start(run: Run, node_id: str) -> tuple[Json, Lineage]:
    """A child's input, and what it inherits."""
    inputs = _settings(run, node_id).inputs
    submitted = run.instance.data if inputs is None else _mapped(inputs, run.scope())
    return submitted, separation.lineage_at(run, node_id)


def waiting_for(state: State, child_id: str) -> Token | None:
    return next((token for token in state.tokens if token.child == child_id), None)


def child_ended(run: Run, token: Token, child: State, child_scope: Scope, take_files: _TakeFiles | None = None) -> None:
    node_id, child_id = run.node_at(token).id, child.header.id
    run.emit(ChildEnded(token=token.id, node_id=node_id, child_id=child_id, status=child.status))
    separation.note_deciders(run, node_id, (user for users in child.deciders.values() for user in users))
    with moves.failure_as_incident(run, token):
        if child.status == "failed":
            raise Failure(
                "CHILD_FAILED", msg("incident.child_failed", id=child_id, reason=child.failure or child.reason)
            )
        if child.status != "approved":
            moves.decide(run, token, "rejected", "child")
        elif (impact := _take_outputs(run, token, child_scope, take_files)).voided:
            data.start_over(run, token, impact.voided, automatic=True)
        else:
            moves.decide(run, token, "approved", "child")
            data.renew_tasks(run, impact)


def _take_outputs(run: Run, token: Token, child_scope: Scope, take_files: _TakeFiles | None) -> Impact:
    outputs = _settings(run, run.node_at(token).id).outputs
    if not outputs:
        return NO_IMPACT
    run.require_room()
    try:
        merged = data.patched(run, dict.fromkeys(outputs)) | _mapped(outputs, child_scope)
        if take_files:
            take_files(merged)
        return data.change(run, token, merged, automatic=True)
    except InvalidArgument as error:
        raise Failure("TYPE_MISMATCH", msg("incident.child_outputs", fault=error.msg)) from None


def _mapped(formulas: dict[str, Formula], scope: Scope) -> Json:
    values = {field: conditions.evaluate(formula.tree, scope) for field, formula in formulas.items()}
    return {field: value for field, value in values.items() if value is not None}


def _settings(run: Run, node_id: str) -> Subprocess:
    return run.process.nodes[node_id].data.call or Subprocess()
