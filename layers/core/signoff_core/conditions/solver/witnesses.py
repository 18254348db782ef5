"""From a state of the search to an input. Everything here is a guess until the last step evaluates it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

from signoff_core.conditions import dates, tree
from signoff_core.conditions.domains import Bound, Domain
from signoff_core.conditions.errors import EvaluationError
from signoff_core.conditions.evaluation import evaluate, holds, type_of
from signoff_core.conditions.scope import Scope
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import samples
from signoff_core.conditions.solver.goals import Claim, State, Term, Variable, value_of
from signoff_core.conditions.text import to_text
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg

_UNUSABLE = (EvaluationError, ArithmeticError, ValueError, TypeError)
"""What a wrong guess can raise."""
_MOST_LINKS = 24
_STEPS_OF_A_GUESS = 50
_LARGE = 1_000_000
_SOME_DAY = date(2030, 1, 15)


class Witness(NamedTuple):
    data: JsonObject
    values: dict[Variable, Json]

    @property
    def outside_note(self) -> list[Message]:
        """What the data alone does not show, to end a sentence with. It is empty when only the data plays a part."""
        facts = [
            msg("check.outside_fact", fact=to_text(variable), value=samples.shown(value))
            for variable, value in self.values.items()
            if not isinstance(variable, tree.Field)
        ]
        return [msg("check.when_outside", facts=facts)] if facts else []


class Setting(NamedTuple):
    shape: DataShape
    zone: ZoneInfo | None
    spend: Callable[[int], None]
    """Charges work to the search's budget."""


def witness_of(
    state: State, claims: Sequence[Claim], kept: Mapping[Variable, Json], setting: Setting
) -> Witness | None:
    for variation in range(3):
        setting.spend(_STEPS_OF_A_GUESS + len(state) + len(claims))
        guess = _Guess(state, kept, setting, variation)
        guess.mend()
        for data in samples.completions(guess.fields, setting.shape):
            scope = Scope(data, guess.values.get, setting.shape.schema, setting.zone)
            with suppress(EvaluationError):
                if all(claim.unsure or holds(claim.expr, scope) == claim.result for claim in claims):
                    return Witness(data, guess.values)
    return None


class _Guess:
    """A value for each variable from its own domain, then mended to suit the terms that link variables."""

    def __init__(self, state: State, kept: Mapping[Variable, Json], setting: Setting, variation: int) -> None:
        self._state, self._kept = state, kept
        self._shape, self._zone, self._spend = setting
        self._links = [term for term in state if term.kind != "value"][:_MOST_LINKS]
        self.values: dict[Variable, Json] = {}
        for variable in (term.variables[0] for term in state if term.kind == "value"):
            options = list(islice(self._plain(variable, state[value_of(variable)]), variation + 1))
            self.values[variable] = kept.get(variable, options[-1] if options else None)

    @property
    def fields(self) -> dict[tree.Path, Json]:
        return {variable.path: value for variable, value in self.values.items() if isinstance(variable, tree.Field)}

    def mend(self) -> None:
        for link in self._links * 2:
            for variable in link.variables[:4]:
                if variable not in self._kept and not self._meets(link):
                    self._improve(variable)

    def _improve(self, variable: Variable) -> None:
        links = [link for link in self._links if variable in link.variables]
        own = self._state[value_of(variable)]
        current = self.values[variable]

        def met(value: Json) -> int:
            self.values[variable] = value
            return sum(map(self._meets, links))

        ideas = [idea for link in links for idea in self._ideas(variable, link, links)]
        options = filter(own.admits, chain(ideas[:16], islice(self._plain(variable, own), 3)))
        # A tie goes to a new value, which may let another variable mend the rest.
        self.values[variable] = max([*options, current], key=met)

    def _plain(self, variable: Variable, domain: Domain) -> Iterator[Json]:
        if isinstance(variable, tree.Field):
            return samples.examples(variable.path, domain, self._shape)
        return samples.examples((to_text(variable),), domain, DataShape(None))

    def _ideas(self, variable: Variable, link: Term, links: list[Term]) -> list[Json]:
        try:
            match link.kind, link.parts[0]:
                case "sum", _ if rows := self._rows_for(variable, link):
                    return rows
                case "sum", _:
                    solved = self._solutions(variable, [other for other in links if other.kind == "sum"])
                    # For a divisor, which no straight line describes.
                    return [*solved, *(self.values[other] for other in link.variables[:2]), _LARGE]
                case "day" | "instant", _:
                    return [self._date_at(variable, link.kind, int(n)) for n in _some_numbers(self._state[link])]
                case "order", _:
                    return self._dates_near(variable, next(part for part in link.parts if part != variable))
                case _, tree.Compare("in", _, whole) if whole == variable:
                    held = self._members(variable, links)
                    return [held, " ".join(item for item in held if isinstance(item, str))]
                case _, comparison:
                    other = evaluate(next(p for p in tree.children(comparison) if p != variable), self._scope())
                    return [other, *other[:1]] if isinstance(other, list) else [other]
        except (*_UNUSABLE, StopIteration):
            return [] if link.kind != "order" else [self._written(variable, _SOME_DAY)]

    def _solutions(self, variable: Variable, sums: list[Term]) -> list[Json]:
        """Takes each sum to be a straight line in the variable, which products and most quotients are."""
        fitting, current = self._state[value_of(variable)], self.values[variable]
        try:
            for term in sums:
                self.values[variable] = 1
                at_one = self._measure(term)
                self.values[variable] = 2
                if slope := self._measure(term) - at_one:
                    narrower = fitting & _solved(self._state[term], slope, at_one - slope)
                    fitting = narrower if narrower.types else fitting
        finally:
            self.values[variable] = current
        return list(samples.as_decimals(_some_numbers(fitting)))

    def _rows_for(self, variable: Variable, link: Term) -> list[Json]:
        """Return lists of one row, each likely to give a `sum` over the variable a value that matters."""
        numbers = [*samples.as_decimals(_some_numbers(self._state[link])), *self.values.values()]
        for part in link.parts:
            match part:
                case tree.Function("sum" | "min" | "max", (rows, body)) if rows == variable:
                    ones = dict.fromkeys(sorted(filter(None, tree.fields(body))), 1)
                    return [
                        [samples.nested(ones | {path: n})] for n in numbers if type_of(n) == "number" for path in ones
                    ]
        return []

    def _members(self, whole: Variable, links: list[Term]) -> list[Json]:
        wanted = [link.parts[0] for link in links if link.kind == "truth" and self._state[link].admits(True)]
        return [
            evaluate(expr.left, self._scope())
            for expr in wanted
            if isinstance(expr, tree.Compare) and expr.op == "in" and expr.right == whole
        ]

    def _date_at(self, variable: Variable, kind: str, position: int) -> str:
        if kind == "day":
            return self._written(variable, date.fromordinal(position))
        return (datetime.fromtimestamp(0, UTC) + timedelta(microseconds=position)).isoformat()

    def _dates_near(self, variable: Variable, other: tree.Expr) -> list[Json]:
        near = dates.read_date(evaluate(other, self._scope()), self._zone)
        return [self._written(variable, near + timedelta(days=days)) for days in (0, 1, -1)]

    def _written(self, variable: Variable, when: date) -> str:
        match self._state[value_of(variable)].format:
            case "date":
                when = date.fromordinal(dates.day_number(when, self._zone))
            case "date-time" if not isinstance(when, datetime):
                when = datetime(when.year, when.month, when.day, 12, tzinfo=self._zone or UTC)
        return when.isoformat()

    def _meets(self, link: Term) -> bool:
        try:
            return self._state[link].admits(self._measure(link))
        except _UNUSABLE:
            return False

    def _measure(self, term: Term) -> Json:
        self._spend(2 + len(self.values))
        scope = self._scope()
        values = [evaluate(part, scope) for part in term.parts]
        if term.kind == "truth":
            return values[0]
        if term.kind == "sum":
            return sum(Fraction(value) * weight for value, weight in zip(values, term.weights, strict=True))
        first, last = (dates.read_date(text, self._zone) for text in (values[0], values[-1]))
        if term.kind == "order":
            left, right = dates.positions(first, last, self._zone)
            return (left > right) - (left < right)
        if term.kind == "instant" and isinstance(first, datetime):
            return dates.microseconds(first)
        return dates.day_number(first, self._zone)

    def _scope(self) -> Scope:
        return Scope(samples.nested(self.fields), self.values.get, self._shape.schema, self._zone)


def _some_numbers(domain: Domain) -> list[Fraction]:
    if domain.only is not None:
        return sorted(Fraction(value) for kind, value in domain.only if kind == "number")[:3]
    return list(islice(domain.numbers(), 3))


def _solved(domain: Domain, slope: Fraction, offset: Fraction) -> Domain:
    """The x for which `slope * x + offset` is in the domain."""

    def back(scalars: frozenset[tuple[str, Json]]) -> frozenset[tuple[str, Json]]:
        return frozenset((kind, (value - offset) / slope) for kind, value in scalars)

    ends = [end and Bound((end.value - offset) / slope, end.open) for end in (domain.low, domain.high)]
    only = None if domain.only is None else back(domain.only)
    return Domain(domain.types, only, back(domain.never), ends[slope < 0], ends[slope > 0])
