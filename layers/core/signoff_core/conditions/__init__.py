"""The condition language: one typed tree, read from text or JSON and evaluated with exact numbers."""

from signoff_core.conditions.errors import EvaluationError, ParseError
from signoff_core.conditions.evaluation import evaluate, holds, meets, value_or_blank
from signoff_core.conditions.parsing import parse
from signoff_core.conditions.scope import Scope, lookup
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr, fields, uses_starter

__all__ = [
    "EvaluationError",
    "Expr",
    "ParseError",
    "Scope",
    "evaluate",
    "fields",
    "holds",
    "lookup",
    "meets",
    "parse",
    "to_text",
    "uses_starter",
    "value_or_blank",
]
