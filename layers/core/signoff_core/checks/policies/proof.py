"""For one policy and one of its nodes: a proof, a breach, or neither."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from signoff_core.checks.formulas import data_shape
from signoff_core.checks.policies.breaches import Breach, breach_along
from signoff_core.checks.policies.routes import Edits, Search, Walkers
from signoff_core.checks.policies.survey import Survey
from signoff_core.checks.policies.ways import Way
from signoff_core.conditions import Expr
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import Claim, Exhausted, Solver, overlaps, variables_of
from signoff_core.process.graph import Process

_STEPS_OF_A_SEARCH = 100_000
_STEPS_IN_ALL = 600_000
_ROUTES_TRIED = 8


class Doubt(NamedTuple):
    route: list[Way]
    """One that could be neither ruled out nor shown. Empty if the budget ran out first."""


class Prover:
    """For a graph with no other problem."""

    def __init__(self, process: Process) -> None:
        self.survey = Survey(process)
        self._ways_without = cache(self.survey.ways_without)
        self._shape = data_shape(process)
        self._finder = Solver(self._shape, process.zone)
        # A step's form binds only that step. The input's schema is checked again at every change.
        unbound: dict[str, object] = {name: {} for name in process.added_fields}
        self._refuter = Solver(DataShape(self._shape.schema, [{"properties": unbound}]), process.zone)

    def never_applies(self, when: Expr) -> bool:
        self._refuter.allow(_STEPS_OF_A_SEARCH // 10, in_all=_STEPS_IN_ALL)
        return self._refuter.impossible([Claim(when, True)])

    def fault(self, when: Expr, required: str | frozenset[str]) -> Breach | Doubt | None:
        """Return None if no route avoids the required node, or avoids all of several."""
        ways = self._ways_without(required)
        if not ways[self.survey.process.start.id]:
            return None
        search = Search(self.survey, ways, when, self._refuter, Edits.ALL)
        # The policy's own fields nearly always settle it, and following only those is far cheaper.
        others = frozenset(path for path in self.survey.read if not overlaps([path], self.survey.fields_of[when]))
        doubt = Doubt([])
        for ignored in dict.fromkeys((others, frozenset())):
            self._refuter.allow(_STEPS_OF_A_SEARCH, in_all=_STEPS_IN_ALL)
            with suppress(Exhausted):
                if (route := next(search.routes(ignored), None)) is None:
                    return None
                doubt = Doubt(route)
        return self._breach(when, ways, Edits.NONE) or self._breach(when, ways, Edits.ON_THE_WAY) or doubt

    def implies(self, known: Expr, wanted: Expr) -> bool:
        """Return whether it is proved that one condition holds wherever another does."""
        self._refuter.allow(_STEPS_OF_A_SEARCH // 10, in_all=_STEPS_IN_ALL)
        same_facts = set(variables_of([wanted])) <= set(variables_of([known]))
        return known == wanted or (same_facts and self._refuter.impossible([Claim(known, True), Claim(wanted, False)]))

    def unavoidable(self, when: Expr, required: str, origin: Walkers, known: Sequence[Claim]) -> bool:
        """Whether it is proved that a request under way, if it meets the condition, passes the node from here on."""
        search = Search(self.survey, self._ways_without(required), when, self._refuter, Edits.ALL)
        self._refuter.allow(_STEPS_OF_A_SEARCH, in_all=_STEPS_IN_ALL)
        with suppress(Exhausted):
            return next(search.routes(origin=origin, known=known), None) is None
        return False

    def _breach(self, when: Expr, ways: dict[str, list[Way]], edits: Edits) -> Breach | None:
        self._finder.allow(_STEPS_OF_A_SEARCH, in_all=_STEPS_IN_ALL)
        with suppress(Exhausted):
            for route in islice(Search(self.survey, ways, when, self._finder, edits).routes(), _ROUTES_TRIED):
                if breach := breach_along(route, when, self.survey, self._shape, self._finder, edits):
                    return breach
        return None
