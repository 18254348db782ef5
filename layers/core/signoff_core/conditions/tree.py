"""The typed tree that both the text and the JSON form of a condition become."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, TypeAlias

from msgspec import Struct

from signoff_core.conditions.errors import ParseError
from signoff_core.model import limits
from signoff_core.model.messages import msg

Path: TypeAlias = tuple[str, ...]

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "contains")
STARTER_FACTS = ("id", "department", "roles")


class Const(Struct, frozen=True):
    value: Decimal | str | None


class Truth(Struct, frozen=True):
    """Apart from `Const`, because Python holds `True` and `1` equal."""

    value: bool


class Field(Struct, frozen=True):
    path: Path

    def __post_init__(self) -> None:
        if len(self.path) > limits.JSON_DEPTH:
            raise ParseError(msg("condition.long_path", most=limits.JSON_DEPTH))


class StarterFact(Struct, frozen=True):
    name: str

    def __post_init__(self) -> None:
        if self.name not in STARTER_FACTS:
            raise ParseError(msg("condition.starter_fact"))


class Items(Struct, frozen=True):
    parts: "tuple[Expr, ...]"


class Not(Struct, frozen=True):
    operand: "Expr"


class Logic(Struct, frozen=True):
    """Read from left to right, stopping at the first part that settles it."""

    op: Literal["and", "or"]
    parts: "tuple[Expr, ...]"


class Compare(Struct, frozen=True):
    op: str
    left: "Expr"
    right: "Expr"

    @property
    def null_tested(self) -> "Expr | None":
        """The `x` of `x == null` or `x != null`."""
        if self.op not in ("==", "!="):
            return None
        return self.left if self.right == NULL else self.right if self.left == NULL else None

    @property
    def member_and_whole(self) -> "tuple[Expr, Expr]":
        """The two sides of `in` or `contains`."""
        return (self.left, self.right) if self.op == "in" else (self.right, self.left)


class Arithmetic(Struct, frozen=True):
    op: str
    left: "Expr"
    right: "Expr"


class Conditional(Struct, frozen=True):
    test: "Expr"
    then: "Expr"
    otherwise: "Expr"


Expr: TypeAlias = Const | Truth | Field | StarterFact | Items | Not | Logic | Compare | Arithmetic | Conditional

NULL = Const(None)


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Items() | Logic():
            return expr.parts
        case Not():
            return (expr.operand,)
        case Compare() | Arithmetic():
            return expr.left, expr.right
        case Conditional():
            return expr.test, expr.then, expr.otherwise
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    pending = [expr]
    while pending:
        yield (part := pending.pop())
        pending += reversed(children(part))


def depth(expr: Expr) -> int:
    level, deepest = [expr], 0
    while level:
        level, deepest = [child for part in level for child in children(part)], deepest + 1
    return deepest


def fields(expr: Expr) -> frozenset[Path]:
    """The paths of the data that the expression reads."""
    return frozenset(part.path for part in walk(expr) if isinstance(part, Field))


def uses_starter(expr: Expr) -> bool:
    return any(isinstance(part, StarterFact) for part in walk(expr))
