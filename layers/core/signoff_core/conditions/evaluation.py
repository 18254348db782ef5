"""Evaluation. A missing field or a mismatch of types is a failure, never false."""

import operator
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from signoff_core.conditions import dates, numbers, tree
from signoff_core.conditions.errors import EvaluationError
from signoff_core.conditions.scope import Scope, has_date_format
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr
from signoff_core.model import labels
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg, reason_of

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
TYPE_NAMES = {
    "boolean": msg("condition.boolean"),
    "number": msg("condition.number"),
    "string": msg("condition.string"),
    "array": msg("condition.array"),
    "object": msg("condition.object"),
    "null": msg("condition.null"),
}


def evaluate(expr: Expr, scope: Scope) -> Json:
    """Raises `EvaluationError`."""
    try:
        return _to_json(_value(expr, scope))
    except ArithmeticError as error:
        raise EvaluationError(
            "ARITHMETIC", msg("condition.arithmetic", expr=excerpt(expr), fault=reason_of(error))
        ) from None


def value_or_blank(expr: Expr, scope: Scope) -> Json:
    """Like `evaluate`, but return None where the expression needs a value that is blank."""
    try:
        return evaluate(expr, scope)
    except EvaluationError as error:
        if error.code == "MISSING_FIELD":
            return None
        raise


def holds(expr: Expr, scope: Scope) -> bool:
    """Raises `EvaluationError`."""
    return bool(_typed(expr, scope, "boolean"))


def meets(expr: Expr, scope: Scope) -> bool | None:
    """Like `holds`, but return None where the result turns on an absent value. Such a value excuses no other part."""
    match expr:
        case tree.Not(operand):
            return None if (inner := meets(operand, scope)) is None else not inner
        case tree.Logic(op, parts):
            decisive, undecided = op == "or", False
            for part in parts:
                if (found := meets(part, scope)) is decisive:
                    return decisive
                undecided |= found is None
            return None if undecided else not decisive
    return None if value_or_blank(expr, scope) is None else holds(expr, scope)


def type_of(value: Json) -> str:
    """The name that JSON Schema gives to the value's type."""
    match value:
        case bool():
            return "boolean"
        case int() | Decimal() | Fraction():
            return "number"
        case str():
            return "string"
        case list() | tuple():
            return "array"
    return "null" if value is None else "object"


def excerpt(expr: Expr) -> str:
    text = to_text(expr)
    return text if len(text) <= 80 else f"{text[:77]}..."


def named(expr: Expr, schema: JsonObject | None) -> Json:
    """The expression as a message's parameter: its text, with its label if it is a field."""
    if isinstance(expr, tree.Field):
        return {**labels.titled(schema, expr.path), "id": excerpt(expr)}
    return excerpt(expr)


def _value(expr: Expr, scope: Scope) -> Json:
    match expr:
        case tree.Const() | tree.Truth():
            return expr.value
        case tree.Field() | tree.Fact() | tree.Lookup():
            return _present(expr, scope)
        case tree.Function():
            return _apply(expr, scope)
        case tree.Compare():
            return _compare(expr, scope)
        case tree.Logic(op, parts):
            return (all if op == "and" else any)(holds(part, scope) for part in parts)
        case tree.Not(operand):
            return not holds(operand, scope)
        case tree.Arithmetic():
            return _calculate(expr, scope)
        case tree.Conditional(test, then, otherwise):
            return _value(then if holds(test, scope) else otherwise, scope)
        case tree.Items(parts):
            return [_value(part, scope) for part in parts]


def _optional(expr: Expr, scope: Scope) -> Json:
    match expr:
        case tree.Field(path):
            return scope.locate(path)[1]
        case tree.Fact() | tree.Lookup():
            return scope.outside(expr)
    return _value(expr, scope)


def _present(expr: tree.Field | tree.Outside, scope: Scope) -> Json:
    value = _optional(expr, scope)
    if value is None:
        raise EvaluationError("MISSING_FIELD", msg("condition.missing_field", expr=named(expr, scope.schema)))
    if isinstance(value, str) and isinstance(expr, tree.Field):
        return dates.DateText(value) if has_date_format(scope.schema, scope.locate(expr.path)[0]) else value
    return value


def _typed(expr: Expr, scope: Scope, wanted: str) -> Json:
    value = _value(expr, scope)
    if type_of(value) != wanted:
        raise EvaluationError(
            "TYPE_MISMATCH",
            msg("condition.wrong_type", found=_described(expr, value, scope), wanted=TYPE_NAMES[wanted]),
        )
    return value


def _calculate(expr: tree.Arithmetic, scope: Scope) -> Fraction:
    left, right = (Fraction(_typed(side, scope, "number")) for side in (expr.left, expr.right))
    try:
        return numbers.calculate(expr.op, left, right)
    except ArithmeticError as error:
        raise EvaluationError(
            "ARITHMETIC", msg("condition.arithmetic", expr=excerpt(expr), fault=reason_of(error))
        ) from None


def _apply(call: tree.Function, scope: Scope) -> Json:
    name, arguments = call.name, call.arguments
    if name == "days":
        first, last = (_date(part, _typed(part, scope, "string"), scope) for part in arguments)
        return dates.day_number(last, scope.zone) - dates.day_number(first, scope.zone)
    if call.calendar:
        return _count_workdays(call, call.calendar, scope)
    wanted = "boolean" if name in ("count", "any", "all") else "number"
    if call.may_take_rows and (name in tree.OVER_ROWS or type_of(_value(arguments[0], scope)) == "array"):
        values = _for_each_row(call, scope, wanted)
    else:
        values = [_typed(part, scope, wanted) for part in arguments]
    try:
        return numbers.FUNCTIONS[name]([Fraction(value) for value in values])
    except ArithmeticError as error:
        raise EvaluationError(
            "ARITHMETIC", msg("condition.arithmetic", expr=excerpt(call), fault=reason_of(error))
        ) from None


def _count_workdays(call: tree.Function, name: str, scope: Scope) -> int:
    ends = [_date(part, _typed(part, scope, "string"), scope) for part in call.arguments[1:]]
    calendar = scope.calendar(name)
    try:
        return calendar.count_workdays(*(date.fromordinal(dates.day_number(end, calendar.zone)) for end in ends))
    except (OverflowError, ValueError):
        raise EvaluationError("ARITHMETIC", msg("calendar.too_far")) from None


def _for_each_row(call: tree.Function, scope: Scope, wanted: str) -> list[Json]:
    """A list that was left blank has no rows."""
    whole, *body = call.arguments
    rows = [] if _optional(whole, scope) is None else _typed(whole, scope, "array")
    if body:
        path = scope.locate(whole.path)[0] if isinstance(whole, tree.Field) else ()
        return [_typed(body[0], replace(scope, rows=((path, row), *scope.rows)), wanted) for row in rows]
    if call.name == "count":
        return [True] * len(rows)
    if any(type_of(row) != wanted for row in rows):
        raise EvaluationError(
            "TYPE_MISMATCH", msg("condition.wrong_rows", expr=excerpt(call), wanted=TYPE_NAMES[wanted])
        )
    return rows


def _compare(expr: tree.Compare, scope: Scope) -> bool:
    if (tested := expr.null_tested) is not None:
        return (_optional(tested, scope) is None) == (expr.op == "==")
    if expr.op in ("in", "contains"):
        return _is_member(*expr.member_and_whole, scope)
    return _relate(expr, _value(expr.left, scope), _value(expr.right, scope), scope)


def _is_member(member: Expr, whole: Expr, scope: Scope) -> bool:
    sought, among = _value(member, scope), _value(whole, scope)
    if isinstance(among, str) and isinstance(sought, str):
        return sought in among
    if type_of(among) != "array":
        raise EvaluationError(
            "TYPE_MISMATCH",
            msg(
                "condition.cannot_contain",
                found=_described(whole, among, scope),
                member=excerpt(member),
                kind=TYPE_NAMES[type_of(sought)],
            ),
        )
    for item in among:
        if type_of(item) != type_of(sought):
            message = msg(
                "condition.wrong_items",
                found=_described(member, sought, scope),
                whole=excerpt(whole),
                held=TYPE_NAMES[type_of(item)],
            )
            raise EvaluationError("TYPE_MISMATCH", message)
    # Every item is compared, so that a bad one fails wherever it stands in the list.
    equality = tree.Compare("==", member, whole)
    return sum(_relate(equality, sought, item, scope) for item in among) > 0


def _relate(expr: tree.Compare, left: Json, right: Json, scope: Scope) -> bool:
    kind, ordered = type_of(left), expr.op not in ("==", "!=")
    if kind != type_of(right) or (ordered and kind not in ("number", "string")):
        sides = _described(expr.left, left, scope), _described(expr.right, right, scope)
        raise EvaluationError("TYPE_MISMATCH", msg("condition.incomparable", left=sides[0], right=sides[1], op=expr.op))
    if kind == "string" and (ordered or dates.DateText in (type(left), type(right))):
        left, right = dates.positions(_date(expr.left, left, scope), _date(expr.right, right, scope), scope.zone)
    elif kind in ("array", "object"):
        return same(left, right) == (expr.op == "==")
    return RELATIONS[expr.op](left, right)


def same(left: Json, right: Json) -> bool:
    """Equality of JSON values, in which true is not 1."""
    kind = type_of(left)
    if kind != type_of(right):
        return False
    if kind == "array":
        return len(left) == len(right) and all(map(same, left, right))
    if kind == "object":
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    return bool(left == right)


def _date(expr: Expr, text: str, scope: Scope) -> date:
    try:
        return dates.read_date(text, scope.zone, declared=isinstance(text, dates.DateText))
    except ValueError as error:
        raise EvaluationError(
            "TYPE_MISMATCH", msg("condition.not_date", expr=excerpt(expr), fault=reason_of(error))
        ) from None


def _described(expr: Expr, value: Json, scope: Scope) -> Message:
    return msg("condition.is_type", expr=named(expr, scope.schema), types=TYPE_NAMES[type_of(value)])


def _to_json(value: Json) -> Json:
    match value:
        case Fraction():
            return numbers.to_number(value)
        case dates.DateText():
            return str(value)
        case list() | tuple():
            return [_to_json(item) for item in value]
    return value
