"""A condition as the rows and groups of a condition builder."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.conditions import tree
from signoff_core.conditions.tree import Expr
from signoff_core.model.exact import Json

OPERATORS = (*tree.COMPARISONS, "not in")


class ConditionRow(Struct, frozen=True, tag="row", tag_field="kind"):
    field: str
    """A dotted path, or a fact such as `$starter.department`."""
    op: str
    value: Json


class ConditionGroup(Struct, frozen=True, tag="group", tag_field="kind"):
    join: Literal["and", "or"]
    negated: bool
    parts: "list[ConditionRow | ConditionGroup]"


Clause: TypeAlias = ConditionRow | ConditionGroup


class _NotRowsError(Exception):
    """The expression says something other than comparisons of a field with a value."""


def as_group(expr: Expr) -> ConditionGroup | None:
    """Return None for what rows cannot say, such as arithmetic or a comparison of two fields."""
    try:
        return _grouped(_clause(expr))
    except _NotRowsError:
        return None


def _grouped(clause: Clause) -> ConditionGroup:
    return clause if isinstance(clause, ConditionGroup) else ConditionGroup("and", False, [clause])


def _clause(expr: Expr) -> Clause:
    match expr:
        case tree.Compare(op, left, right):
            return ConditionRow(_field(left), op, _value(right))
        case tree.Not(tree.Compare("in", left, right)):
            return ConditionRow(_field(left), "not in", _value(right))
        case tree.Not(operand):
            group = _grouped(_clause(operand))
            return replace(group, negated=not group.negated)
        case tree.Logic(op, parts):
            return ConditionGroup(op, False, [_clause(part) for part in parts])
    raise _NotRowsError


def _field(expr: Expr) -> str:
    match expr:
        case tree.Fact(subject, name):
            return f"${subject}.{name}"
        # A dotted path could not tell these names from a nested field or from a fact.
        case tree.Field(path) if not any("." in name or name.startswith("$") for name in path):
            return ".".join(path)
    raise _NotRowsError


def _value(expr: Expr) -> Json:
    match expr:
        case tree.Const() | tree.Truth():
            return expr.value
        case tree.Items(parts):
            return [_value(part) for part in parts]
    raise _NotRowsError
