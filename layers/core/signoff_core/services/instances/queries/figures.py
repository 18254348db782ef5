"""What a form or an approver is shown of computed fields and totals."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, Expr, numbers, reads, tree
from signoff_core.conditions.evaluation import type_of
from signoff_core.engine import derived
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State
from signoff_core.model import exact, schemas
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.exact import JsonObject, Number
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, portal
from signoff_core.services.instances import views, visibility
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.transaction import run_of
from signoff_core.services.instances.visibility import Visibility
from signoff_core.store.ids import new_id
from signoff_core.wire.instances import ComputedFields
from signoff_core.wire.tables import TotalStanding


def for_start(call: Call, ref: str, data: JsonObject) -> ComputedFields:
    session, definition = call.session, portal.startable(call, ref)
    version = starting.latest_version(definition)
    process = catalog.load(session, definition.id, version).process
    header = starting.header_for(definition, version, process, new_id(), call.caller.user_id)
    run = Run(
        process, Instance(State(header, session.now), {}), session.now, StoredFacts(session, definition.id, header.id)
    )
    return _computed(run, schemas.with_defaults(run.schema() or {}, data), Visibility(process))


def for_edit(call: Call, instance_id: str, patch: JsonObject) -> ComputedFields:
    instance, seen = views.find(call, instance_id)
    if hidden := [field for field in patch if not seen.shows(field)]:
        raise PermissionDenied(msg("task.field_read_only", field=hidden[0]), field=hidden[0])
    return _computed(run_of(call.session, instance), exact.merge_patch(instance.data, patch), seen)


def sees_totals(call: Call, state: State, seen: Visibility, name: str) -> bool:
    """A total says what others have spent, so it is for approvers and managers. It must give no hidden field away."""
    if visibility.reads_everything(call) or visibility.manages(call, state.header.definition_id):
        return True
    formula = seen.process.totals.get(name)
    if formula is None or visibility.is_starter(call, state.header.starter):
        return False
    return all(
        seen.shows(path[0]) if path else seen.nodes is None
        for path in reads.top_fields(formula.tree, seen.process.schema)
    )


def totals(call: Call, instance: Instance, seen: Visibility) -> list[TotalStanding]:
    found = []
    for name, held in instance.state.totals.items():
        if sees_totals(call, instance.state, seen, name):
            limit = min(_limits(run_of(call.session, instance), name, seen), default=None)
            left = None if limit is None else numbers.to_number(Fraction(limit) - Fraction(held.sum))
            found.append(TotalStanding(name, held.amount, held.sum, limit, left))
    return found


def _computed(run: Run, data: JsonObject, seen: Visibility) -> ComputedFields:
    result = derived.computed(run, data, lenient=True)
    return ComputedFields({name: result.get(name) for name in run.process.computed if seen.shows(name)})


def _limits(run: Run, name: str, seen: Visibility) -> Iterator[Number]:
    """Yield each number with which the process compares the total."""
    total: Expr = tree.Fact("total", name)
    for part in (part for formula in run.process.formulas for part in tree.walk(formula.tree)):
        if isinstance(part, tree.Compare) and part.op in ("<", "<=", ">", ">=") and total in (part.left, part.right):
            other = part.right if part.left == total else part.left
            if all(seen.shows(path[0]) for path in tree.fields(other) if path):
                with suppress(EvaluationError):
                    if type_of(limit := conditions.evaluate(other, run.scope())) == "number":
                        yield limit
