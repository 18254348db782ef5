"""The faults of an expression that show without any data."""

from difflib import get_close_matches
from typing import NamedTuple
from zoneinfo import ZoneInfo

from signoff_core.conditions import dates, reads, tree
from signoff_core.conditions.domains import PRESENT
from signoff_core.conditions.evaluation import TYPE_NAMES, excerpt, named, type_of
from signoff_core.conditions.scope import DATE_FORMATS, ITEM
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.tree import Expr
from signoff_core.model.messages import Message, msg, reason_of

Types = frozenset[str]
BOOLEAN = frozenset(["boolean"])
_NUMBER = frozenset(["number"])
_STRING = frozenset(["string"])
_ARRAY = frozenset(["array"])
_FAULTS_SHOWN = 10
_NAMES_COMPARED = 30


class Fault(NamedTuple):
    code: str
    message: Message


def faults_of(expr: Expr, wanted: Types | None, shape: DataShape, zone: ZoneInfo | None) -> list[Fault]:
    """Only what is wrong for every input: a field that may hold the right type passes."""
    checker = _Checker(shape, zone)
    checker.expect(expr, wanted or frozenset(TYPE_NAMES))
    return list(dict.fromkeys(checker.faults))[:_FAULTS_SHOWN]


def unknown_field(path: tree.Path, shape: DataShape) -> Message:
    length = next(n for n in range(len(path)) if not shape.declares(path[: n + 1]))
    written = path[length].casefold() or "."
    alike = sorted(name for name in shape.names_at(path[:length]) if name.casefold().startswith(written[0]))
    names = {name.casefold(): name for name in alike[:_NAMES_COMPARED]}
    close = get_close_matches(written, names, n=1)
    field = excerpt(tree.Field(tuple(filter(None, path))))
    if close:
        return msg(
            "condition.misspelt_field", field=field, close=".".join(filter(None, (*path[:length], names[close[0]])))
        )
    return msg("condition.unknown_field", field=field)


def _named(types: Types) -> list[Message]:
    return [name for kind, name in TYPE_NAMES.items() if kind in types]


class _Checker:
    def __init__(self, shape: DataShape, zone: ZoneInfo | None) -> None:
        self._shape, self._zone = shape, zone
        self._lists: list[tree.Path] = []
        self.faults: list[Fault] = []

    def expect(self, expr: Expr, wanted: Types) -> None:
        if isinstance(expr, tree.Conditional):
            self.expect(expr.test, BOOLEAN)
            self.expect(expr.then, wanted)
            self.expect(expr.otherwise, wanted)
        elif not (found := self._types(expr)) & wanted:
            self._mismatch(msg("condition.wrong_type", found=self._described(expr, found), wanted=_named(wanted)))

    def _types(self, expr: Expr) -> Types:
        match expr:
            case tree.Const() | tree.Truth():
                return frozenset([type_of(expr.value)])
            case tree.Field(path):
                return self._field(self._located(path))
            case tree.Fact() | tree.Lookup():
                return self._shape.outside(expr).types & PRESENT.types
            case tree.Function():
                return self._function(expr)
            case tree.Items(parts):
                for part in parts:
                    self._types(part)
                return _ARRAY
            case tree.Conditional(test, then, otherwise):
                self.expect(test, BOOLEAN)
                return self._types(then) | self._types(otherwise)
            case tree.Arithmetic():
                return self._arithmetic(expr)
            case tree.Compare():
                self._comparison(expr)
            case _:
                for operand in tree.children(expr):
                    self.expect(operand, BOOLEAN)
        return BOOLEAN

    def _function(self, call: tree.Function) -> Types:
        first, *rest = call.arguments
        takes_dates = call.name in ("days", "workdays")
        wanted = _STRING if takes_dates else BOOLEAN if call.name in ("count", "any", "all") else _NUMBER
        if call.name in tree.OVER_ROWS or (call.may_take_rows and "array" in self._types(first)):
            self.expect(first, PRESENT.types if call.name in ("min", "max") else _ARRAY)
            if rest:
                self._for_each_row(first, rest[0], wanted)
            elif call.name != "count" and not self._item_types(first) & wanted:
                self._mismatch(msg("condition.wrong_rows", expr=excerpt(call), wanted=_named(wanted)))
        else:
            for argument in rest if call.calendar else call.arguments:
                self.expect(argument, wanted)
                self._date_literal(argument)
        return BOOLEAN if call.name in ("any", "all") else _NUMBER

    def _for_each_row(self, rows: Expr, body: Expr, wanted: Types) -> None:
        if self._lists:
            # This keeps the cost of an expression in step with the size of the data.
            self._mismatch(msg("condition.nested_rows"))
            return
        self._lists.append((*(rows.path if isinstance(rows, tree.Field) else ()), ITEM))
        self.expect(body, wanted)
        for read in reads.unguarded(body):
            path, shape = self._located(read.path), self._shape
            schemas = shape.schemas_at(path)
            if schemas and not shape.sources(path)[0].requires(path) and not any("default" in part for part in schemas):
                self.faults.append(Fault("MISSING_FIELD", msg("condition.blank_in_row", field=".".join(read.path))))
        self._lists.pop()

    def _located(self, path: tree.Path) -> tree.Path:
        """Inside a function over rows, a name is the row's unless only the data has it."""
        for row in self._lists:
            if path[0] in self._shape.names_at(row) or path[0] not in self._shape.names_at(()):
                return (*row, *path)
        return path

    def _field(self, path: tree.Path) -> Types:
        if len(self.faults) < _FAULTS_SHOWN and not self._shape.declares(path):
            self.faults.append(Fault("UNKNOWN_FIELD", unknown_field(path, self._shape)))
        return self._shape.domain(path).types & PRESENT.types or PRESENT.types

    def _arithmetic(self, expr: tree.Arithmetic) -> Types:
        self.expect(expr.left, _NUMBER)
        self.expect(expr.right, _NUMBER)
        if expr.op == "/" and isinstance(expr.right, tree.Const) and expr.right.value == 0:
            self.faults.append(
                Fault("ARITHMETIC", msg("condition.arithmetic", expr=excerpt(expr), fault=msg("condition.by_zero")))
            )
        return _NUMBER

    def _comparison(self, expr: tree.Compare) -> None:
        if (tested := expr.null_tested) is not None:
            self._types(tested)
        elif expr.op in ("in", "contains"):
            self._membership(*expr.member_and_whole)
        else:
            self._relation(expr, self._types(expr.left))

    def _membership(self, member: Expr, whole: Expr) -> None:
        sought = self._types(member)
        if isinstance(whole, tree.Items):
            for item in whole.parts:
                self._relation(tree.Compare("==", member, item), sought)
            return
        among = self._types(whole)
        held = (among & _STRING) | (self._item_types(whole) if "array" in among else frozenset())
        if not held:
            self._mismatch(
                msg(
                    "condition.wrong_type",
                    found=self._described(whole, among),
                    wanted=[*_named(_ARRAY), *_named(_STRING)],
                )
            )
        elif not held & sought:
            self._mismatch(
                msg(
                    "condition.wrong_items",
                    found=self._described(member, sought),
                    whole=excerpt(whole),
                    held=_named(held),
                )
            )

    def _item_types(self, whole: Expr) -> Types:
        if isinstance(whole, tree.Field):
            return self._shape.domain((*self._located(whole.path), ITEM)).types & PRESENT.types
        return _STRING if isinstance(whole, tree.Fact) else PRESENT.types

    def _relation(self, expr: tree.Compare, left: Types) -> None:
        right, ordered = self._types(expr.right), expr.op not in ("==", "!=")
        shared = left & right & (_NUMBER | _STRING) if ordered else left & right
        if not shared:
            sides = self._described(expr.left, left), self._described(expr.right, right)
            self._mismatch(msg("condition.incomparable", left=sides[0], right=sides[1], op=expr.op))
        elif shared == _STRING and (ordered or self._is_date(expr.left) or self._is_date(expr.right)):
            self._date_literal(expr.left)
            self._date_literal(expr.right)

    def _is_date(self, expr: Expr) -> bool:
        return isinstance(expr, tree.Field) and self._shape.domain(self._located(expr.path)).format in DATE_FORMATS

    def _date_literal(self, expr: Expr) -> None:
        if isinstance(expr, tree.Const) and isinstance(expr.value, str):
            try:
                dates.read_date(expr.value, self._zone)
            except ValueError as error:
                self._mismatch(msg("condition.not_date", expr=excerpt(expr), fault=reason_of(error)))

    def _described(self, expr: Expr, types: Types) -> Message:
        return msg("condition.is_type", expr=named(expr, self._shape.schema), types=_named(types))

    def _mismatch(self, message: Message) -> None:
        self.faults.append(Fault("TYPE_MISMATCH", message))
