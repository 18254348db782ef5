"""Whether conditions can come out a given way together, and an input for which they do.

"Impossible" is a proof, since every step keeps at least the inputs that really fit. An input is returned only after
the conditions have been evaluated on it. Between the two lies "undecided".
"""

from signoff_core.conditions.solver.goals import Claim, State, Variable, overlaps, variables_of
from signoff_core.conditions.solver.samples import shown
from signoff_core.conditions.solver.search import Exhausted, Solver
from signoff_core.conditions.solver.witnesses import Witness

__all__ = ["Claim", "Exhausted", "Solver", "State", "Variable", "Witness", "overlaps", "shown", "variables_of"]
