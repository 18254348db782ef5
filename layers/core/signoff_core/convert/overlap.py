"""Whether an inclusive split is an exclusive one in all but name, as conditional flows out of a task often are."""

from collections.abc import Sequence
from itertools import combinations

from signoff_core.conditions import Expr
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import Claim, Solver

_STEPS = 2_000


def exclude_each_other(conditions: Sequence[Expr]) -> bool:
    """True only where it is proved."""
    solver = Solver(DataShape(None, []), None)
    solver.allow(_STEPS, in_all=_STEPS)
    return all(solver.impossible([Claim(a, True), Claim(b, True)]) for a, b in combinations(conditions, 2))
