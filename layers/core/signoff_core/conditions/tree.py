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
PERSON_FACTS = ("id", "department", "roles")
ARGUMENTS = {
    **dict.fromkeys(("sum", "count", "any", "all", "round"), (1, 2)),
    **dict.fromkeys(("min", "max"), (1, 100)),
    "days": (2, 2),
    "workdays": (3, 3),
}
"""Each function, with the fewest and the most arguments that it takes."""
OVER_ROWS = ("sum", "count", "any", "all")
ANY_FIELD: Path = ()
"""What a table or a total reads. It overlaps every path, since a table's inputs can change without a publish."""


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


class Fact(Struct, frozen=True):
    """Such as `$starter.department`, `$approver.attributes.limit` or `$total.spend`."""

    subject: str
    name: str

    def __post_init__(self) -> None:
        is_attribute = self.name.startswith("attributes.") and self.name.partition(".")[2].isidentifier()
        if not (self.name.isidentifier() if self.subject == "total" else self.name in PERSON_FACTS or is_attribute):
            raise ParseError(
                msg(
                    "condition.total_fact" if self.subject == "total" else "condition.person_fact", subject=self.subject
                )
            )

    @classmethod
    def named(cls, text: str) -> "Fact | None":
        subject, _, name = text.partition(".")
        return cls(subject[1:], name) if subject in ("$starter", "$approver", "$total") else None


class Lookup(Struct, frozen=True):
    """An output of the decision table's row that matches the data."""

    table: str
    output: str


class Function(Struct, frozen=True):
    """After a list, the second argument is worked out for each row, and a name means the row's field first."""

    name: str
    arguments: "tuple[Expr, ...]"

    def __post_init__(self) -> None:
        if self.name not in ARGUMENTS:
            raise ParseError(msg("condition.unknown_function", name=self.name[:40], known=[*ARGUMENTS, "lookup"]))
        least, most = ARGUMENTS[self.name]
        if not least <= len(self.arguments) <= most:
            raise ParseError(msg("condition.arguments", name=self.name, least=least, most=most))
        if self.name == "workdays" and not self.calendar:
            raise ParseError(msg("calendar.name_first"))

    @property
    def calendar(self) -> str | None:
        first = self.arguments[0]
        return (
            first.value
            if self.name == "workdays" and isinstance(first, Const) and isinstance(first.value, str)
            else None
        )

    @property
    def may_take_rows(self) -> bool:
        """`min` and `max` take either a list or several numbers."""
        return self.name in OVER_ROWS or (self.name in ("min", "max") and len(self.arguments) <= 2)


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


Outside: TypeAlias = Fact | Lookup
"""A value that is not in the data."""
Expr: TypeAlias = Const | Truth | Field | Outside | Function | Items | Not | Logic | Compare | Arithmetic | Conditional

NULL = Const(None)


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Items() | Logic():
            return expr.parts
        case Function():
            return expr.arguments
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
    """Return the paths of the data that the expression may read. A row's field counts as one of the data too."""
    own = frozenset(part.path for part in walk(expr) if isinstance(part, Field))
    return own | {ANY_FIELD} if tables(expr) or facts(expr, "total") else own


def facts(expr: Expr, subject: str) -> list[str]:
    return [part.name for part in walk(expr) if isinstance(part, Fact) and part.subject == subject]


def tables(expr: Expr) -> list[Lookup]:
    return [part for part in walk(expr) if isinstance(part, Lookup)]


def calendars(expr: Expr) -> list[str]:
    return [part.calendar for part in walk(expr) if isinstance(part, Function) and part.calendar]


def uses_starter(expr: Expr) -> bool:
    return bool(facts(expr, "starter"))
