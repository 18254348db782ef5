"""Stored forms. A form's name is its id: it is what `input_type.form` and `formDefinitionId` hold."""

from datetime import datetime

from msgspec import UNSET, Struct, UnsetType

from signoff_core.model.exact import JsonObject
from signoff_core.wire.common import Editable, Strict
from signoff_core.wire.names import Description, Key, Title


class CreateFormRequest(Strict, kw_only=True):
    name: Key
    schema: JsonObject
    title: Title | UnsetType = UNSET
    description: Description = ""


class UpdateFormRequest(Strict, kw_only=True):
    """What is left out stays. A different schema becomes the next version."""

    schema: JsonObject | UnsetType = UNSET
    title: Title | UnsetType = UNSET
    description: Description | UnsetType = UNSET


class FormSummary(Editable):
    name: str
    title: str
    description: str
    version: int
    collections: list[str]
    """Those whose live form it is."""
    created_at: datetime
    updated_at: datetime


class Form(FormSummary):
    untagged = ("schema",)

    schema: JsonObject


class FormResult(Struct):
    form: Form
    deduplicated: bool


class FormVersion(Struct):
    name: str
    version: int
    schema: JsonObject
    created_at: datetime
