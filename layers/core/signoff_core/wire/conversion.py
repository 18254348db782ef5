"""`POST /v1/convert`."""

from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType, field

from signoff_core.model.exact import JsonObject
from signoff_core.model.problems import Problem
from signoff_core.wire.common import Id, Strict

ModelFormat: TypeAlias = Literal["yudao-simple", "bpmn"]
NoteKind: TypeAlias = Literal["changed", "dropped", "blocked"]
AnswerKind: TypeAlias = Literal["choice", "rule", "condition"]


class ConvertRequest(Strict, kw_only=True):
    """Give the file's bytes as `content`, or its text as `source`. `answers` maps a question's id to its answer.

    `timezone` is for times with no offset; `process` picks one of a file's several.
    """

    source: str | UnsetType = UNSET
    content: bytes | UnsetType = UNSET
    encoding: Id | UnsetType = UNSET
    timezone: Id | UnsetType = UNSET
    process: Id | UnsetType = UNSET
    answers: dict[str, str] = field(default_factory=dict)


class ConversionNote(Struct, frozen=True):
    """An element that was changed, was not carried over, or stops the conversion."""

    kind: NoteKind
    element: str
    message: str
    title: str
    message_id: str
    message_params: JsonObject


class AnswerChoice(Struct, frozen=True):
    value: str
    message: str
    message_id: str
    message_params: JsonObject


class ConversionQuestion(Struct, frozen=True):
    """Something that the model does not say. `answer` is null while the question is open.

    An answer is the `value` of one of the `choices`, or any assignee rule or condition where `kind` says so.
    """

    id: str
    element: str
    title: str
    kind: AnswerKind
    message: str
    choices: list[AnswerChoice]
    answer: str | None
    message_id: str
    message_params: JsonObject


class Conversion(Struct, frozen=True):
    """`problems` and `warnings` are what the publish checks say of the specification."""

    format: ModelFormat
    name: str | None
    title: str | None
    description: str | None
    specification: JsonObject
    report: list[ConversionNote]
    problems: list[Problem]
    warnings: list[Problem]
    questions: list[ConversionQuestion] = []
