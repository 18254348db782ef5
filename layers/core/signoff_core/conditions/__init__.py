"""The condition language: one typed tree, read from text or JSON and evaluated with exact numbers."""

from signoff_core.conditions.errors import EvaluationError, ParseError
from signoff_core.conditions.evaluation import evaluate, holds
from signoff_core.conditions.parsing import parse
from signoff_core.conditions.scope import Scope, Starter, lookup
from signoff_core.conditions.text import to_text
from signoff_core.conditions.tree import Expr, fields, uses_starter

__all__ = [
    "EvaluationError",
    "Expr",
    "ParseError",
    "Scope",
    "Starter",
    "evaluate",
    "fields",
    "holds",
    "lookup",
    "parse",
    "to_text",
    "uses_starter",
]
