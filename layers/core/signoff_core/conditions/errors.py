"""The two ways in which a condition fails: when it is read, and when it is evaluated."""

from typing import Literal, TypeAlias

from signoff_core.model.messages import Message

Code: TypeAlias = Literal["MISSING_FIELD", "TYPE_MISMATCH", "ARITHMETIC", "TABLE_GAP"]


class ParseError(ValueError):
    """Says where a condition cannot be read, and why."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)


class EvaluationError(Exception):
    """The message names fields and types but never a field's value, which may be hidden from its reader."""

    def __init__(self, code: Code, message: Message) -> None:
        super().__init__(message)
        self.code = code
        self.msg = message

    @property
    def message(self) -> str:
        return self.msg.sentence()
