"""A tree written as text that reads back as the same tree."""

import re
from decimal import Decimal

from signoff_core.conditions import tree
from signoff_core.conditions.tree import Expr

_CONDITIONAL, _OR, _AND, _RELATION, _SUM, _PRODUCT, _ATOM = range(7)
KEYWORDS = frozenset(["and", "or", "not", "in", "contains", "true", "false", "null"])
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def to_text(expr: Expr) -> str:
    return _within(expr, _CONDITIONAL)


def _within(expr: Expr, least: int) -> str:
    text, strength = _operation(expr)
    return text if strength >= least else f"({text})"


def _operation(expr: Expr) -> tuple[str, int]:
    """The text, and how tightly its outermost operator binds."""
    match expr:
        case tree.Conditional(test, then, otherwise):
            return f"{_within(test, _OR)} ? {to_text(then)} : {to_text(otherwise)}", _CONDITIONAL
        case tree.Logic(op, parts):
            mark, strength = (" && ", _AND) if op == "and" else (" || ", _OR)
            return mark.join(_within(part, strength + 1) for part in parts), strength
        case tree.Compare(op, left, right):
            return f"{_within(left, _SUM)} {op} {_within(right, _SUM)}", _RELATION
        case tree.Arithmetic(op, left, right):
            strength = _SUM if op in "+-" else _PRODUCT
            return f"{_within(left, strength)} {op} {_within(right, strength + 1)}", strength
        case tree.Not(operand):
            return f"!{_within(operand, _ATOM)}", _ATOM
        case tree.Items(parts):
            return f"[{', '.join(map(to_text, parts))}]", _ATOM
        case tree.Function(name, arguments):
            return f"{name}({', '.join(map(to_text, arguments))})", _ATOM
        case _:
            return _leaf(expr), _ATOM


def _leaf(expr: tree.Const | tree.Truth | tree.Field | tree.Outside) -> str:
    match expr:
        case tree.Field(path):
            return ".".join(name if _is_bare(name) else _quote(name, "`") for name in path)
        case tree.Fact(subject, name):
            return f"${subject}.{name}"
        case tree.Lookup(table, output):
            return f"lookup({_leaf(tree.Const(table))}).{_leaf(tree.Field((output,)))}"
        case tree.Truth(truth):
            return "true" if truth else "false"
        case tree.Const(Decimal() as number):
            return format(number, "f")
        case tree.Const(str() as text):
            return _quote(text, '"')
    return "null"


def _is_bare(name: str) -> bool:
    return name.casefold() not in KEYWORDS and re.fullmatch(r"[^\W\d]\w*", name) is not None


def _quote(text: str, mark: str) -> str:
    return mark + text.translate(_ESCAPES).replace(mark, "\\" + mark) + mark
