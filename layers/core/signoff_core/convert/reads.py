"""The expressions in a sketch, and rewriting them."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from signoff_core import conditions
from signoff_core.conditions import EvaluationError, Expr, Scope, tree
from signoff_core.convert.questions import UNANSWERED
from signoff_core.convert.sketch import Link, Sketch, Step
from signoff_core.model.exact import Json
from signoff_core.process.rules import FROM_FIELDS

_NO_DATA = Scope({})


class Read(NamedTuple):
    step: Step
    expr: Expr
    link: Link | None = None
    """The step's link whose condition it is, unless the step itself reads it."""

    @property
    def names_people(self) -> bool:
        """Whether an assignee rule takes its ids straight from the field."""
        return self.link is None and isinstance(self.expr, tree.Field) and self.expr in _rule_expressions(self.step)


def reads_by_field(sketch: Sketch) -> dict[tree.Path, list[Read]]:
    """The fields on which the route, the approvers or a child depend."""
    reads = [Read(sketch.steps[link.source], link.condition, link) for link in sketch.links if link.condition]
    reads += [Read(step, expr) for step in sketch.steps.values() for expr in _expressions(step)]
    found: dict[tree.Path, list[Read]] = {}
    for read in reads:
        for path in sorted(conditions.fields(read.expr) - {UNANSWERED}):
            found.setdefault(path, []).append(read)
    return found


def rules_of(step: Step) -> list[str]:
    single = [step.data["assigneeRule"]] if "assigneeRule" in step.data else []
    return [*single, *step.data.get("assigneeRules", ()), *step.data.get("recipients", ())]


def compared_values(expr: Expr, path: tree.Path) -> list[Json] | None:
    """The constants that the field is tested to equal, with True for a test of the field itself.

    None if the expression does anything else with the field, such as ordering it.
    """
    match expr:
        case tree.Field():
            return [True] if expr.path == path else []
        case tree.Compare("==" | "!=", tree.Field(tested), tree.Const(value) | tree.Truth(value)) if tested == path:
            return [] if value is None else [value]
        case tree.Compare("==" | "!=", tree.Const() | tree.Truth() as value, tree.Field() as field):
            return compared_values(tree.Compare("==", field, value), path)
        case tree.Not() | tree.Logic():
            parts = [compared_values(part, path) for part in tree.children(expr)]
            return None if None in parts else [value for part in parts for value in part or ()]
    return None if path in conditions.fields(expr) else []


def given(expr: Expr, path: tree.Path, value: bool | str | Decimal) -> Expr:
    """What is left of a condition once the field is known to hold the value."""
    known = tree.Truth(value) if isinstance(value, bool) else tree.Const(value)
    return _simplified(_with_fields(expr, lambda field: known if field.path == path else field))


def moved(expr: Expr, old: tree.Path, new: tree.Path) -> Expr:
    """The expression reading `new` and its parts where it read `old` and its parts."""
    size = len(old)
    return _with_fields(expr, lambda field: tree.Field(new + field.path[size:]) if field.path[:size] == old else field)


def move_everywhere(sketch: Sketch, old: tree.Path, new: tree.Path) -> None:
    def in_text(text: str) -> str:
        return conditions.to_text(moved(conditions.parse(text), old, new))

    def in_rule(rule: str) -> str:
        kind, _, rest = rule.partition(":")
        if kind == "expr":
            return f"expr:{in_text(rest)}"
        return f"{kind}:{'.'.join(new)}" if kind in FROM_FIELDS and rest == ".".join(old) else rule

    for link in sketch.links:
        link.condition = link.condition and moved(link.condition, old, new)
    for data in (step.data for step in sketch.steps.values()):
        for key, rewrite in (("skipWhen", in_text), ("assigneeRule", in_rule)):
            if key in data:
                data[key] = rewrite(data[key])
        for key in data.keys() & {"assigneeRules", "recipients"}:
            data[key] = [in_rule(rule) for rule in data[key]]
        if "inputs" in data:
            data["inputs"] = {name: in_text(text) for name, text in data["inputs"].items()}


def _expressions(step: Step) -> Iterator[Expr]:
    for text in filter(None, (step.data.get("skipWhen"), *step.data.get("inputs", {}).values())):
        yield conditions.parse(text)
    yield from _rule_expressions(step)


def _rule_expressions(step: Step) -> Iterator[Expr]:
    for rule in rules_of(step):
        kind, _, rest = rule.partition(":")
        if kind == "expr":
            yield conditions.parse(rest)
        elif kind in FROM_FIELDS:
            yield from (tree.Field(tuple(name.strip().split("."))) for name in rest.partition(":")[0].split(","))


def _with_fields(expr: Expr, replace: Callable[[tree.Field], Expr]) -> Expr:
    if isinstance(expr, tree.Field):
        return replace(expr)
    return tree_with(expr, [_with_fields(part, replace) for part in tree.children(expr)])


def tree_with(expr: Expr, parts: list[Expr]) -> Expr:
    """The same operation on other operands."""
    match expr:
        case tree.Items():
            return tree.Items(tuple(parts))
        case tree.Logic(op):
            return tree.Logic(op, tuple(parts))
        case tree.Compare(op) | tree.Arithmetic(op):
            return type(expr)(op, *parts)
        case tree.Not() | tree.Conditional():
            return type(expr)(*parts)
    return expr


def _simplified(expr: Expr) -> Expr:
    expr = tree_with(expr, [_simplified(part) for part in tree.children(expr)])
    match expr:
        case tree.Logic(op, parts):
            decisive = tree.Truth(op == "or")
            rest = tuple(part for part in parts if not isinstance(part, tree.Truth))
            if decisive in parts or not rest:
                return decisive if decisive in parts else tree.Truth(op == "and")
            return rest[0] if len(rest) == 1 else tree.Logic(op, rest)
        case tree.Not() | tree.Compare() if not conditions.fields(expr) and not conditions.uses_starter(expr):
            try:
                return tree.Truth(conditions.holds(expr, _NO_DATA))
            except EvaluationError:
                # Values of different types are not equal.
                return tree.Truth(isinstance(expr, tree.Compare) and expr.op == "!=")
    return expr
