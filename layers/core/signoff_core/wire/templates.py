"""The processes that come with Signoff."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from signoff_core.wire.common import Id, Strict
from signoff_core.wire.names import Key, Title


class TemplateQuery(Strict, kw_only=True):
    language: Literal["en", "zh"] = "en"


class Template(Struct):
    name: str
    title: str
    description: str
    steps: list[str]
    """The titles of the steps at which people decide."""
    rules: list[str]
    """The roles and posts that it expects someone in the directory to have."""


class Templates(Struct):
    items: list[Template]


class InstallTemplateRequest(TemplateQuery, kw_only=True):
    key: Key | UnsetType = UNSET
    """By default, the template's name."""
    title: Title | UnsetType = UNSET
    timezone: Id | UnsetType = UNSET
    """For the calendar, if one has to be made."""
    publish: bool = False
    """Otherwise it is left as a draft."""
