"""The designer's routes: camelCase, with times in milliseconds. Here null clears a field, and one left out stays."""

from enum import IntEnum
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model import limits
from signoff_core.model.exact import JsonObject
from signoff_core.model.problems import Problem
from signoff_core.wire.common import Editable, Line, Strict
from signoff_core.wire.definitions import Confirmations
from signoff_core.wire.names import Description, Key, Reason, Title, VersionName


class DesignStatus(IntEnum):
    DRAFT = 0
    PUBLISHED = 1
    DISABLED = 2


class SaveDesignRequest(Strict, kw_only=True, rename="camel"):
    name: Title | UnsetType = UNSET
    description: Description | UnsetType | None = UNSET
    category: Line | UnsetType | None = UNSET
    definition_json: JsonObject | str | UnsetType = UNSET
    """`{nodes, edges}` or `{cells}`, as an object or as text."""
    form_definition_id: Annotated[str, Meta(max_length=limits.ID_CHARACTERS)] | UnsetType | None = UNSET
    options: JsonObject | UnsetType | None = UNSET
    """The specification without its graph."""


class CreateDesignRequest(SaveDesignRequest, kw_only=True):
    name: Title
    code: Key


class CopyDesignRequest(Strict, kw_only=True):
    name: Title | UnsetType = UNSET
    code: Key | UnsetType = UNSET


class ReopenDesignRequest(Strict, kw_only=True):
    version: VersionName | UnsetType = UNSET
    """What the draft starts from: the latest version, unless another is named."""


class PublishDesignRequest(Strict, kw_only=True):
    reason: Reason = "Published from the designer"
    confirm: Confirmations | UnsetType = UNSET


class DesignQuery(Strict, kw_only=True, rename="camel"):
    page: Annotated[int, Meta(ge=1)] = 1
    page_size: Annotated[int, Meta(ge=1, le=limits.PAGE_ITEMS)] = 20
    keyword: Line = ""
    status: DesignStatus | UnsetType = UNSET
    category: Line = ""


class DesignSummary(Editable, rename="camel"):
    id: str
    name: str
    code: str
    description: str
    category: str | None
    status: DesignStatus
    version: int
    """How many versions are published."""
    latest_version: str | None
    form_definition_id: str | None
    created_at: int
    updated_at: int
    etag: str
    """For `If-Match`."""
    rights: list[Literal["design", "manage", "grant"]]
    """What the caller may do: edit and publish; disable and delete; change grants."""


class Editor(Struct, frozen=True):
    user: str | None
    """Null for a program."""
    change: int
    """The number of this editor's latest change."""
    at: int


class Design(DesignSummary):
    definition_json: JsonObject
    options: JsonObject
    forms: dict[str, JsonObject]
    """Schemas that an import left in the draft."""
    change: int
    """How many changes the definition has had."""
    editors: list[Editor]
    """The last five who changed it, newest first."""


class PublishedDesign(Design):
    warnings: list[Problem]


class DesignPage(Struct):
    items: list[DesignSummary]
    total: int
