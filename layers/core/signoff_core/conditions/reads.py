"""Where an expression fails on a blank field, and how to write it so that it does not."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from signoff_core.conditions import tree
from signoff_core.conditions.scope import ITEM
from signoff_core.conditions.shapes import Shape
from signoff_core.conditions.tree import Expr, Path
from signoff_core.model.exact import JsonObject

TableInputs: TypeAlias = Mapping[str, Collection[Path]]
"""The fields that a lookup reads, by the name of its table."""


class Read(NamedTuple):
    """A place at which evaluation needs a field's value."""

    path: Path
    after: tuple[tuple[Expr, bool], ...]
    """The tests that lead to it, each with the result that it must have had."""


def unguarded(expr: Expr, inputs: TableInputs | None = None) -> Iterator[Read]:
    """The reads of fields that the expression has not already found to be filled."""
    return _reads(expr, (), frozenset(), inputs or {})


def filled_when(expr: Expr, result: bool | None) -> frozenset[Path]:
    """The fields that cannot be blank once the expression has given this result, or with None, any result."""
    match expr:
        case tree.Field(path):
            return prefixes(path)
        case tree.Function(may_take_rows=True):
            return frozenset()
        case tree.Not(operand):
            return filled_when(operand, None if result is None else not result)
        case tree.Compare(null_tested=tree.Field(path)):
            return prefixes(path) if result == (expr.op == "!=") else frozenset()
        case tree.Logic(op, parts):
            goes_on, passed, endings = op == "and", frozenset[Path](), []
            for part in parts:
                endings.append(passed | filled_when(part, not goes_on))
                passed |= filled_when(part, goes_on)
            return passed if result == goes_on else frozenset.intersection(*endings, *[passed] * (result is None))
        case tree.Conditional(test, then, otherwise):
            when_true = filled_when(test, True) | filled_when(then, result)
            return when_true & (filled_when(test, False) | filled_when(otherwise, result))
    return frozenset[Path]().union(*(filled_when(part, None) for part in tree.children(expr)))


def prefixes(path: Path) -> frozenset[Path]:
    return frozenset(path[:length] for length in range(1, len(path) + 1))


def is_blank(path: Path) -> Expr:
    return tree.Compare("==", tree.Field(path), tree.NULL)


def guarded(expr: Expr, path: Path, *, is_test: bool) -> Expr:
    """The expression in which a comparison with the blank field is false, and a value made from it is null.

    The guard stands beside each comparison and not before the whole, so `a > 1 || b > 1` still holds for a large `a`.
    """
    if all(read.path != path for read in unguarded(expr)):
        return expr
    match expr:
        case tree.Logic(op, parts):
            mended = [guarded(part, path, is_test=True) for part in parts]
            lists = (p.parts if isinstance(p, tree.Logic) and p.op == op else (p,) for p in mended)
            return tree.Logic(op, tuple(part for each in lists for part in each))
        case tree.Not(operand):
            return tree.Not(guarded(operand, path, is_test=True))
        case tree.Conditional(test, then, otherwise):
            arms = (guarded(arm, path, is_test=is_test) for arm in (then, otherwise))
            return tree.Conditional(guarded(test, path, is_test=True), *arms)
    if is_test or isinstance(expr, tree.Compare):
        return tree.Logic("and", (tree.Compare("!=", tree.Field(path), tree.NULL), expr))
    return tree.Conditional(is_blank(path), tree.NULL, expr)


def _reads(
    expr: Expr, after: tuple[tuple[Expr, bool], ...], filled: frozenset[Path], inputs: TableInputs
) -> Iterator[Read]:
    match expr:
        case tree.Field(path):
            if path not in filled:
                yield Read(path, after)
        case tree.Compare(null_tested=tree.Field()):
            pass
        case tree.Lookup(table):
            yield from (Read(path, after) for path in inputs.get(table, ()) if path not in filled)
        case tree.Function(name) if name in tree.OVER_ROWS:
            # A blank list has no rows. The type check looks at the fields of a row.
            for lookup in tree.tables(expr):
                yield from _reads(lookup, after, filled, inputs)
        case tree.Logic(op, parts):
            for part in parts:
                yield from _reads(part, after, filled, inputs)
                after, filled = (*after, (part, op == "and")), filled | filled_when(part, op == "and")
        case tree.Conditional(test, then, otherwise):
            yield from _reads(test, after, filled, inputs)
            for arm, result in ((then, True), (otherwise, False)):
                yield from _reads(arm, (*after, (test, result)), filled | filled_when(test, result), inputs)
        case _:
            for part in tree.children(expr):
                yield from _reads(part, after, filled, inputs)


def top_fields(expr: Expr, schema: JsonObject | None) -> frozenset[Path]:
    """Like `fields`, without the names that the schema gives to the rows of a list."""
    match expr:
        case tree.Function(_, (tree.Field(rows), body), may_take_rows=True):
            columns = Shape(schema or {}).names_at((*rows, ITEM))
            return frozenset(path for path in top_fields(body, schema) if not path or path[0] not in columns) | {rows}
    parts = tree.children(expr)
    return frozenset[Path]().union(*(top_fields(part, schema) for part in parts)) if parts else tree.fields(expr)
