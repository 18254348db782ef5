"""The grammar of conditions. The layer's build runs this file by itself, so it imports nothing of Signoff."""

from importlib.util import cache_from_source
from typing import Any

from lark import Lark, Transformer

_GRAMMAR = r"""
?start: either | either "?" start ":" start -> conditional
?either: both (("||" | "or"i) both)*
?both: denial (("&&" | "and"i) denial)*
?denial: relation | "not"i denial -> deny
?relation: sum | sum (COMPARISON | IN | CONTAINS) sum -> compare | sum "not"i IN sum -> outside
?sum: product | sum (PLUS | MINUS) product -> arithmetic
?product: unary | product TIMES unary -> arithmetic
?unary: atom | "!" unary -> deny | MINUS unary -> negate
?atom: NUMBER -> number | TEXT -> text | PATH -> field | VARIABLE -> variable
    | "true"i -> true | "false"i -> false | "null"i -> null
    | PATH "(" (start ("," start)*)? ")" ("." PATH)? -> call
    | "[" (start ("," start)*)? "]" -> items | "(" start ")"

COMPARISON: /[=!<>]=|[<>]/
IN: "in"i
CONTAINS: "contains"i
PLUS: "+"
MINUS: "-"
TIMES: /[*\/]/
NUMBER: /[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?/
TEXT: /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/
PATH: /([^\W\d]\w*|`([^`\\]|\\.)+`)(\.([^\W\d]\w*|`([^`\\]|\\.)+`))*/
VARIABLE: /\$[\w.]*/
%ignore /\s+/
"""


def parser(builder: Transformer[Any, Any] | None = None) -> Lark:
    """The parser's tables take long to work out, so they are kept beside this module's bytecode where that can be."""
    tables = cache_from_source(__file__).removesuffix(".pyc") + ".lark"
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=builder, cache=tables)


if __name__ == "__main__":
    parser()
