"""The text form of a condition. Lark is slow to import, so this module loads on first use."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from signoff_core.conditions import syntax, tree
from signoff_core.conditions.errors import ParseError
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr
from signoff_core.model import exact
from signoff_core.model.messages import Message, msg

_SEGMENT = re.compile(r"`(?:[^`\\]|\\.)+`|\w+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", **{mark: mark for mark in "\\\"'`"}}
_HINTS = {
    "=": msg("condition.hint_equals"),
    "&": msg("condition.hint_and"),
    "|": msg("condition.hint_or"),
    **dict.fromkeys("\"'`", msg("condition.hint_quote")),
    **dict.fromkeys("“”‘’", msg("condition.hint_straight")),
}


def read_text(text: str) -> Expr:
    try:
        return cast(Expr, _parser().parse(text))
    except UnexpectedCharacters as error:
        hint = _HINTS.get(error.char, msg("condition.hint_foreign"))
        raise ParseError(
            msg("condition.unexpected", text=error.char, position=(error.pos_in_stream or 0) + 1, hint=hint)
        ) from None
    except UnexpectedToken as error:
        raise ParseError(_misplaced(error.token, error.expected)) from None


def with_paths(text: str, change: Callable[[tree.Path], tree.Path]) -> str:
    """Replace the field paths and keep the rest as written. Unfinished text is changed as far as it can be read."""
    # Spaces stand in for a `${ }` wrapper, so that positions stay those of the text.
    bare = text.replace("${", "  ", 1) if text.lstrip().startswith("${") else text
    tokens: list[Token] = []
    with suppress(UnexpectedCharacters):
        for token in _parser().lex(bare):
            tokens.append(token)
    pieces, done = [], 0
    with suppress(ParseError):
        for token, rows in _fields_among(tokens):
            if (changed := change((*rows, *_path(token)))[len(rows) :]) != _path(token):
                pieces += [text[done : token.start_pos], to_text(tree.Field(changed))]
                done = token.end_pos or 0
    return "".join((*pieces, text[done:]))


def _fields_among(tokens: list[Token]) -> Iterator[tuple[Token, tree.Path]]:
    """Yield each field's name, with the path of the list whose rows it speaks of, if there is one."""
    lists: list[tree.Path] = [()]
    for position, token in enumerate(tokens):
        before, after = tokens[max(position - 3, 0) : position], tokens[position + 1 : position + 2]
        if token == "(":
            lists.append(lists[-1])
        elif token == ")" and len(lists) > 1:
            lists.pop()
        elif token == "," and before[1:2] == ["("] and before[0].lower() in tree.OVER_ROWS:
            lists[-1] += _path(before[-1])
        elif token.type == "PATH" and after != ["("] and before[-1:] != ["."]:
            yield token, lists[-1]


def _path(token: Token) -> tree.Path:
    return tuple(_unquote(name) if name[0] == "`" else name for name in _SEGMENT.findall(str(token)))


def _misplaced(token: Token, expected: set[str]) -> Message:
    if token.type == "$END":
        return msg("condition.ends_without_value" if "NUMBER" in expected else "condition.ends_open")
    if "NUMBER" in expected:
        return _unexpected(token, msg("condition.hint_value"))
    return _unexpected(token, msg("condition.hint_join" if token.type == "COMPARISON" else "condition.hint_operator"))


def _unexpected(token: Token, hint: Message) -> Message:
    return msg("condition.unexpected", text=token[:40], position=(token.start_pos or 0) + 1, hint=hint)


def _unquote(quoted: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        if match[1] not in _ESCAPES:
            raise ParseError(msg("condition.escape", escape=match[0], text=quoted[:40]))
        return _ESCAPES[match[1]]

    return re.sub(r"\\(.)", unescape, quoted[1:-1])


@v_args(inline=True)
class _Builder(Transformer[Token, Expr]):
    def conditional(self, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        return tree.Conditional(test, then, otherwise)

    def either(self, *parts: Expr) -> Expr:
        return tree.Logic("or", parts)

    def both(self, *parts: Expr) -> Expr:
        return tree.Logic("and", parts)

    def deny(self, operand: Expr) -> Expr:
        return tree.Not(operand)

    def compare(self, left: Expr, op: Token, right: Expr) -> Expr:
        return tree.Compare(op.lower(), left, right)

    def outside(self, left: Expr, op: Token, right: Expr) -> Expr:
        return tree.Not(self.compare(left, op, right))

    def arithmetic(self, left: Expr, op: Token, right: Expr) -> Expr:
        return tree.Arithmetic(str(op), left, right)

    def negate(self, op: Token, operand: Expr) -> Expr:
        if isinstance(operand, tree.Const) and isinstance(operand.value, Decimal):
            return tree.Const(operand.value.copy_negate())
        return self.arithmetic(tree.Const(Decimal(0)), op, operand)

    def number(self, token: Token) -> Expr:
        return tree.Const(exact.number(str(token)))

    def text(self, token: Token) -> Expr:
        return tree.Const(_unquote(token))

    def field(self, token: Token) -> Expr:
        return tree.Field(_path(token))

    def variable(self, token: Token) -> Expr:
        if fact := tree.Fact.named(token):
            return fact
        raise ParseError(_unexpected(token, msg("condition.hint_dollar")))

    def call(self, name: Token, *parts: Expr | Token) -> Expr:
        arguments = tuple(part for part in parts if not isinstance(part, Token))
        output = [step for part in parts if isinstance(part, Token) for step in _path(part)]
        match name.lower(), arguments, output:
            case "lookup", (tree.Const(str(table)),), [column]:
                return tree.Lookup(table, column)
            case function, _, [] if function != "lookup":
                return tree.Function(function, arguments)
        raise ParseError(msg("condition.lookup_form"))

    def true(self) -> Expr:
        return tree.Truth(True)

    def false(self) -> Expr:
        return tree.Truth(False)

    def null(self) -> Expr:
        return tree.NULL

    def items(self, *parts: Expr) -> Expr:
        return tree.Items(parts)


@cache
def _parser() -> Lark:
    # Building the tree during the parse needs no recursion, however deep the brackets go.
    return syntax.parser(_Builder())
