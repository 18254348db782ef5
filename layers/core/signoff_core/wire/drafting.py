"""Questions about a draft that is not saved."""

from typing import Annotated

from msgspec import Meta, Struct

from signoff_core.conditions.clauses import ConditionGroup
from signoff_core.model import limits
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.specification import Name
from signoff_core.wire.common import Strict
from signoff_core.wire.names import VersionName


class ParseConditionsRequest(Strict, kw_only=True):
    conditions: Annotated[list[Json], Meta(max_length=limits.PAGE_ITEMS)]
    """Each as text or as a JSON tree."""


class ParsedCondition(Struct):
    text: str | None
    """Its usual spelling, or null if it does not parse."""
    group: ConditionGroup | None
    """Null unless it only compares fields with values."""


class ParsedConditions(Struct):
    conditions: list[ParsedCondition]


class FieldRename(Strict, kw_only=True):
    path: Annotated[tuple[str, ...], Meta(min_length=1, max_length=limits.JSON_DEPTH)]
    """The field's path before any of the renames."""
    name: Name


class RenameFieldsRequest(Strict, kw_only=True):
    specification: JsonObject
    renames: list[FieldRename]


class RenamedFields(Struct):
    specification: JsonObject


class DraftDiffRequest(Strict, kw_only=True, rename={"older": "from"}):
    older: VersionName
    specification: JsonObject
