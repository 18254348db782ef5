"""From either form of a condition to its tree, within the limits."""

from decimal import Decimal

from signoff_core.conditions import tree
from signoff_core.conditions.errors import ParseError
from signoff_core.conditions.tree import Expr
from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

DEEPEST = 64

_FORMS = '{"and": [...]}, {"or": [...]}, {"not": ...} or {"field": ..., "op": ..., "value": ...}'


def parse(source: Json) -> Expr:
    """Read text, a tree, a tree in a JSON string, or a bare boolean or number. Raises `ParseError`."""
    try:
        if len(source if isinstance(source, str) else exact.dumps(source).decode()) > limits.CONDITION_CHARACTERS:
            raise ParseError(msg("condition.too_long", most=limits.CONDITION_CHARACTERS))
        expr = _read(source)
    except InvalidArgument as error:
        raise ParseError(error.msg) from None
    except RecursionError:
        raise _too_deep() from None
    if tree.depth(expr) > DEEPEST:
        raise _too_deep()
    return expr


def _too_deep() -> ParseError:
    return ParseError(msg("condition.too_deep", most=DEEPEST))


def _read(source: Json) -> Expr:
    match source:
        case str() if source.lstrip().startswith("{"):
            return _read(exact.parse_strict(source))
        case str():
            return _read_text(source)
        case dict():
            return _read_object(source)
        case bool() | int() | Decimal():
            return _literal(source)
    raise ParseError(msg("condition.not_condition", forms=_FORMS))


def _read_text(text: str) -> Expr:
    from signoff_core.conditions.grammar import read_text

    text = text.rstrip()
    if text.lstrip().startswith("${") and text.endswith("}"):
        # Spaces take the wrapper's place, so that an error's position is that of the text as written.
        text = text[:-1].replace("${", "  ", 1)
    if not text.strip():
        raise ParseError(msg("condition.empty"))
    return read_text(text)


def _read_object(source: JsonObject) -> Expr:
    match sorted(source):
        case ["and" | "or" as op]:
            if not isinstance(source[op], list | tuple) or not source[op]:
                raise ParseError(msg("condition.no_parts", op=op))
            parts = tuple(map(_read, source[op]))
            return tree.Logic("and" if op == "and" else "or", parts) if len(parts) > 1 else parts[0]
        case ["not"]:
            return tree.Not(_read(source["not"]))
        case ["field", "op", "value"]:
            return _comparison(source["field"], source["op"], source["value"])
    raise ParseError(msg("condition.unknown_keys", keys=str(list(source))[:100], forms=_FORMS))


def _comparison(field: Json, op: Json, value: Json) -> Expr:
    if op == "not in":
        return tree.Not(_comparison(field, "in", value))
    if op not in tree.COMPARISONS:
        raise ParseError(msg("condition.unknown_op", op=str(op)[:40], known=", ".join(tree.COMPARISONS)))
    if not isinstance(field, str) or "" in field.split("."):
        raise ParseError(msg("condition.no_field"))
    left = tree.Fact.named(field) or tree.Field(tuple(field.split(".")))
    return tree.Compare(op, left, _literal(value))


def _literal(value: Json) -> Expr:
    match value:
        case bool():
            return tree.Truth(value)
        case int() | Decimal():
            return tree.Const(exact.number(str(value)))
        case str() | None:
            return tree.Const(value)
        case list() | tuple():
            return tree.Items(tuple(map(_literal, value)))
    raise ParseError(msg("condition.no_value"))
