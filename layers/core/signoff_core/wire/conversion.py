"""`POST /v1/convert`."""

from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from signoff_core.model.exact import JsonObject
from signoff_core.model.problems import Problem
from signoff_core.wire.common import Id, Strict

ModelFormat: TypeAlias = Literal["yudao-simple", "bpmn"]
NoteKind: TypeAlias = Literal["changed", "dropped", "blocked"]


class ConvertRequest(Strict, kw_only=True):
    """`source` is the file's text. `timezone` is for times with no offset; `process` picks one of a file's several."""

    source: str
    timezone: Id | UnsetType = UNSET
    process: Id | UnsetType = UNSET


class ConversionNote(Struct, frozen=True):
    """An element that was changed, was not carried over, or stops the conversion."""

    kind: NoteKind
    element: str
    message: str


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
