"""The two ways in which a condition fails: when it is read, and when it is evaluated."""

from typing import Literal, TypeAlias

Code: TypeAlias = Literal["MISSING_FIELD", "TYPE_MISMATCH", "ARITHMETIC"]


class ParseError(ValueError):
    """Says where a condition cannot be read, and why."""


class EvaluationError(Exception):
    """The message names fields and types but never a field's value, which may be hidden from its reader."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
