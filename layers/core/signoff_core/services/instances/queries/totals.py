"""What an approver is shown of totals."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, Expr, numbers, reads, tree
from signoff_core.conditions.evaluation import type_of
from signoff_core.engine.run import Run
from signoff_core.engine.state import Instance, State
from signoff_core.model.exact import Number
from signoff_core.services.common.call import Call
from signoff_core.services.instances import visibility
from signoff_core.services.instances.transaction import run_of
from signoff_core.services.instances.visibility import Visibility
from signoff_core.wire.tables import TotalStanding


def is_visible(call: Call, state: State, seen: Visibility, name: str) -> bool:
    """A total says what others have spent, so it is for approvers and managers. It must give no hidden field away."""
    if visibility.reads_everything(call) or visibility.manages(call, state.header.definition_id):
        return True
    formula = seen.process.totals.get(name)
    if formula is None or visibility.has_started(call, state.header):
        return False
    return all(
        seen.shows(path[0]) if path else seen.nodes is None
        for path in reads.top_fields(formula.tree, seen.process.schema)
    )


def standings(call: Call, instance: Instance, seen: Visibility) -> list[TotalStanding]:
    found = []
    for name, held in instance.state.totals.items():
        if held.sum is not None and is_visible(call, instance.state, seen, name):
            limit = min(_limits(run_of(call.session, instance), name, seen), default=None)
            left = None if limit is None else numbers.to_number(Fraction(limit) - Fraction(held.sum))
            found.append(TotalStanding(name, held.amount, held.sum, limit, left))
    return found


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
