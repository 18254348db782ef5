"""From "this condition is true", or false, to a goal that every such input meets."""

from datetime import datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

from signoff_core.conditions import dates, domains, tree
from signoff_core.conditions.domains import Domain, of_type, one_of
from signoff_core.conditions.errors import EvaluationError
from signoff_core.conditions.evaluation import RELATIONS, holds, type_of
from signoff_core.conditions.scope import Scope, has_date_format, nothing_outside
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.solver import linear
from signoff_core.conditions.solver.goals import (
    ALWAYS,
    NEVER,
    Confine,
    Goal,
    Term,
    Variable,
    all_of,
    any_of,
    value_of,
    variables_of,
)
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_WHOLE_NUMBERS = Domain(step=Fraction(1))
_MOST_CHOICES = 4
_MOST_TRIED = 32


class Translator:
    def __init__(self, shape: DataShape, zone: ZoneInfo | None) -> None:
        self._shape, self._zone = shape, zone
        self._goals: dict[tuple[Expr, bool], Goal] = {}
        self._widest: dict[Term, Domain] = {}

    def widest(self, term: Term) -> Domain:
        """What the term may be before any condition is looked at."""
        if term not in self._widest:
            match term.kind, term.parts[0]:
                case "value", tree.Field(path):
                    self._widest[term] = self._shape.domain(path)
                case "value", (tree.Fact() | tree.Lookup()) as value:
                    self._widest[term] = self._shape.outside(value)
                case "value", _:
                    self._widest[term] = domains.ANY
                case "sum", tree.Function("count" | "days" | "workdays") if len(term.parts) == 1:
                    self._widest[term] = _WHOLE_NUMBERS
                case _:
                    self._widest[term] = domains.ANY if term.kind in ("sum", "truth") else _WHOLE_NUMBERS
        return self._widest[term]

    def goal(self, expr: Expr, result: bool) -> Goal:
        if (expr, result) not in self._goals:
            self._goals[expr, result] = self._translate(expr, result)
        return self._goals[expr, result]

    def _translate(self, expr: Expr, result: bool) -> Goal:
        match expr:
            case tree.Truth(value):
                return ALWAYS if value == result else NEVER
            case tree.Field() | tree.Fact() | tree.Lookup():
                return self._confine(expr, one_of([result]))
            case tree.Function("any" | "all"):
                return _truth(expr, result)
            case tree.Not(operand):
                return self.goal(operand, not result)
            case tree.Logic(op, parts) if result == (op == "and"):
                return all_of(*(self.goal(part, result) for part in parts))
            case tree.Logic(_, parts):
                # Some part settles it, and those before that one evaluated without settling it.
                goal: Goal = NEVER
                for part in reversed(parts):
                    goal = any_of(self.goal(part, result), all_of(self.goal(part, not result), goal))
                return goal
            case tree.Conditional(test, then, otherwise):
                return self._either(test, then, otherwise, result)
            case tree.Compare():
                return self._comparison(expr, result)
        return NEVER

    def _either(self, test: Expr, then: Expr, otherwise: Expr, result: bool) -> Goal:
        return any_of(
            all_of(self.goal(test, True), self.goal(then, result)),
            all_of(self.goal(test, False), self.goal(otherwise, result)),
        )

    def _comparison(self, expr: tree.Compare, result: bool) -> Goal:
        op, left, right = expr.op, expr.left, expr.right
        if (goal := self._by_trying(expr, result)) is not None:
            return goal
        if (tested := expr.null_tested) is not None:
            absent = result == (op == "==")
            if isinstance(tested, Variable):
                return self._confine(tested, domains.ABSENT if absent else domains.PRESENT)
            return _truth(tree.Compare("==", tested, tree.NULL), absent)
        if isinstance(left, tree.Conditional) or isinstance(right, tree.Conditional):
            return self._with_choice(expr, result)
        if op in ("in", "contains"):
            return self._membership(*expr.member_and_whole, result)
        kinds = sorted(self._kinds(left) & self._kinds(right))
        return any_of(*(self._relation(kind, op if result else _OPPOSITE[op], left, right) for kind in kinds))

    def _by_trying(self, expr: tree.Compare, result: bool) -> Goal | None:
        """The exact answer, where the comparison reads nothing, or one field that has a short list of values."""
        match variables_of([expr]):
            case []:
                return ALWAYS if self._gives(expr, None, result) else NEVER
            case [tree.Field((name,)) as field]:
                widest = self.widest(value_of(field))
                if (
                    widest.only is not None
                    and len(widest.only) <= _MOST_TRIED
                    and not widest.types & {"array", "object"}
                ):
                    values = [None, *(value for _, value in widest.only)]
                    return self._confine(field, one_of(v for v in values if self._gives(expr, {name: v}, result)))
        return None

    def _gives(self, expr: Expr, data: object, result: bool) -> bool:
        try:
            return holds(expr, Scope(data, nothing_outside, self._shape.schema, self._zone)) == result
        except EvaluationError:
            return False

    def _with_choice(self, expr: tree.Compare, result: bool) -> Goal:
        parts = list(tree.walk(expr))
        if tree.NULL in parts or sum(isinstance(part, tree.Conditional) for part in parts) > _MOST_CHOICES:
            return _truth(expr, result)
        choice = next(side for side in (expr.left, expr.right) if isinstance(side, tree.Conditional))
        then, otherwise = (
            tree.Compare(expr.op, arm, expr.right) if choice is expr.left else tree.Compare(expr.op, expr.left, arm)
            for arm in (choice.then, choice.otherwise)
        )
        return self._either(choice.test, then, otherwise, result)

    def _membership(self, member: Expr, whole: Expr, result: bool) -> Goal:
        if not isinstance(whole, tree.Items) or tree.NULL in (member, *whole.parts):
            held = all_of(self._confine(whole, of_type("array", "string")), self._confine(member, domains.PRESENT))
            return all_of(held, _truth(tree.Compare("in", member, whole), result))
        values = [item.value for item in whole.parts if isinstance(item, tree.Const)]
        kinds = {type_of(value) for value in values}
        is_plain = len(values) == len(whole.parts) and len(kinds) == 1
        if is_plain and isinstance(member, Variable) and not self._is_dated(member):
            return self._confine(member, one_of(values) if result else domains.none_of(kinds.pop(), values))
        goals = (self.goal(tree.Compare("==", member, item), result) for item in whole.parts)
        return any_of(*goals) if result else all_of(*goals)

    def _kinds(self, expr: Expr) -> frozenset[str]:
        match expr:
            case tree.Field() | tree.Fact() | tree.Lookup():
                return self.widest(value_of(expr)).types - {"null"}
            case tree.Const(value):
                return frozenset([type_of(value)])
            case tree.Function("any" | "all"):
                return frozenset(["boolean"])
            case tree.Arithmetic() | tree.Function():
                return frozenset(["number"])
        return frozenset(["array" if isinstance(expr, tree.Items) else "boolean"])

    def _relation(self, kind: str, op: str, left: Expr, right: Expr) -> Goal:
        """That both sides are of this kind and stand in this relation."""
        if kind == "number":
            return self._numbers(op, left, right)
        if isinstance(left, tree.Const) or (not isinstance(right, tree.Const) and to_text(right) < to_text(left)):
            op, left, right = _MIRRORED[op], right, left
        ordered, equal = op not in ("==", "!="), op == "=="
        typed = all_of(self._confine(left, of_type(kind)), self._confine(right, of_type(kind)))
        if kind == "string" and (ordered or self._is_dated(left) or self._is_dated(right)):
            return all_of(typed, self._dates(op, left, right))
        if ordered:
            return NEVER
        if kind == "boolean":
            return any_of(*(all_of(self.goal(left, one), self.goal(right, one == equal)) for one in (True, False)))
        if isinstance(right, tree.Const):
            return self._confine(left, one_of([right.value]) if equal else domains.none_of(kind, [right.value]))
        return all_of(typed, _truth(tree.Compare("==", left, right), equal))

    def _numbers(self, op: str, left: Expr, right: Expr) -> Goal:
        difference = tree.Arithmetic("-", left, right)
        try:
            weights = linear.as_sum(difference)
        except ArithmeticError:
            return ALWAYS
        typed = all_of(*(self._confine(field, of_type("number")) for field in linear.numeric_fields(difference)))
        constant = weights.get(None, Fraction(0))
        parts = sorted((part for part, weight in weights.items() if part is not None and weight), key=to_text)
        if not parts:
            return typed if RELATIONS[op](constant, 0) else NEVER
        scale = weights[parts[0]]
        domain = domains.related(op if scale > 0 else _MIRRORED[op], -constant / scale)
        if len(parts) == 1 and isinstance(parts[0], Variable):
            alone = len(weights.keys() - {None}) == 1
            return all_of(ALWAYS if alone else typed, self._confine(parts[0], domain))
        return all_of(typed, Confine(Term("sum", tuple(parts), tuple(weights[p] / scale for p in parts)), domain))

    def _dates(self, op: str, left: Expr, right: Expr) -> Goal:
        if isinstance(right, tree.Const):
            try:
                fixed = dates.read_date(str(right.value), self._zone)
            except ValueError:
                return NEVER
            held = self.widest(value_of(left)).format
            if not isinstance(fixed, datetime) or held == "date":
                return Confine(Term("day", (left,)), domains.related(op, Fraction(dates.day_number(fixed, self._zone))))
            if held == "date-time":
                return Confine(Term("instant", (left,)), domains.related(op, Fraction(dates.microseconds(fixed))))
        return Confine(Term("order", (left, right)), domains.related(op, Fraction(0)))

    def _is_dated(self, expr: Expr) -> bool:
        return isinstance(expr, tree.Field) and has_date_format(self._shape.schema, expr.path)

    def _confine(self, expr: Expr, domain: Domain) -> Goal:
        if not isinstance(expr, Variable):
            return ALWAYS
        path = expr.path if isinstance(expr, tree.Field) and "null" not in domain.types else ()
        parents = (Confine(value_of(tree.Field(path[:length])), of_type("object")) for length in range(1, len(path)))
        return all_of(Confine(value_of(expr), domain), *parents)


def _truth(expr: Expr, result: bool) -> Goal:
    return Confine(Term("truth", (expr,)), one_of([result]))
