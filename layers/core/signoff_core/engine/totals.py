"""What an instance adds to a running total."""

from fractions import Fraction

from msgspec.structs import replace

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, Scope, numbers
from signoff_core.conditions.evaluation import type_of
from signoff_core.engine.facts import Facts
from signoff_core.engine.keys import as_key
from signoff_core.engine.state import Reservation, State
from signoff_core.model.exact import Number
from signoff_core.model.messages import msg
from signoff_core.model.totals import STARTER_KEY
from signoff_core.process.formula import Formula

_WHOLE_DIGITS = 18
_PLACES = 10


def reservation(name: str, formula: Formula, state: State, scope: Scope, facts: Facts) -> Reservation:
    """Return the instance's part with the sum: the recorded one, unless the data now gives another amount or key."""
    wanted, held = part(name, formula, state, scope, facts), state.totals.get(name)
    if held and held.sum is not None and (held.by, held.amount) == (wanted.by, wanted.amount):
        return held
    others = facts.total_of_others(name, wanted.by, state)
    return replace(wanted, sum=numbers.to_number(others + Fraction(wanted.amount)))


def part(name: str, formula: Formula, state: State, scope: Scope, facts: Facts) -> Reservation:
    """Return the instance's key and amount, without reading the sum."""
    amount = _amount(name, formula, scope)
    by = tuple(
        state.header.starter or "" if field == STARTER_KEY else as_key(conditions.lookup(scope.data, field.split(".")))
        for field in facts.total_rule(name).by
    )
    return Reservation(by, amount, None)


def _amount(name: str, formula: Formula, scope: Scope) -> Number:
    """An amount that is still blank reserves nothing."""
    amount = conditions.value_or_blank(formula.tree, scope)
    if amount is None:
        return 0
    if type_of(amount) != "number" or amount < 0:
        raise EvaluationError("TYPE_MISMATCH", msg("total.negative", total=name))
    # A bounded number of digits keeps every later sum exact, so that a release can never fail.
    if amount >= 10**_WHOLE_DIGITS:
        raise EvaluationError("ARITHMETIC", msg("total.too_large", total=name))
    return numbers.to_number(round(Fraction(amount), _PLACES))
