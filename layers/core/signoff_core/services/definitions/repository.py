"""What is stored of a definition, and where."""

from msgspec import Struct

from signoff_core.model.exact import JsonObject
from signoff_core.model.problems import Analysis, Problem
from signoff_core.model.specification import Frozen
from signoff_core.services.definitions.effects import CountExisting
from signoff_core.services.resources.repository import NamedRepository
from signoff_core.store.items import Items
from signoff_core.wire.categories import Category
from signoff_core.wire.definitions import VersionSummary
from signoff_core.wire.designer import Editor
from signoff_core.wire.grants import Grant


class Definition(Struct, frozen=True, omit_defaults=True):
    id: str
    key: str
    title: str
    created_at: int
    updated_at: int
    description: str = ""
    category: str | None = None
    grants: tuple[Grant, ...] = ()
    latest_version: str | None = None
    versions: int = 0
    edition: int = 1
    """The packages' counter: 1, plus one per draft save or overwrite."""
    changes: int = 1
    """The designer's ETag."""
    has_draft: bool = False
    form: str | None = None
    """The input form of the draft, else of the latest version."""
    disabled: bool = False
    deleted: bool = False
    editors: tuple[Editor, ...] = ()
    """Who made the latest changes, newest first."""
    retired: dict[str, int] = {}
    """When each retired version was retired, by its name."""
    summary_fields: tuple[str, ...] = ()
    """Those of all its versions. Its instances get a search row for the value of each."""
    indexed_fields: tuple[str, ...] = ()
    """Those of `summary_fields` for which the earlier instances have their rows too."""
    counting: tuple[tuple[CountExisting, int], ...] = ()
    """Each count of earlier instances that is still running, with the time when it began."""

    @property
    def drafting(self) -> bool:
        return self.has_draft or self.latest_version is None


class Draft(Struct, frozen=True, omit_defaults=True):
    document: JsonObject
    """A specification in any state, with no defaults added. Its graph is `{nodes, edges}`."""
    forms: dict[str, JsonObject] = {}
    """Schemas that came with the draft, by name. They become stored forms when it is published."""


class Version(Struct, frozen=True, omit_defaults=True):
    id: str
    definition_id: str
    version: str
    document: JsonObject
    digest: str
    frozen: Frozen
    frozen_digest: str
    analysis: Analysis
    published_by: str
    published_at: int
    warnings: tuple[Problem, ...] = ()
    descendants: tuple[str, ...] = ()
    """The ids of the definitions that it calls, at any depth."""
    depth: int = 0
    """The levels of sub-processes beneath it."""


class Count(Struct, frozen=True):
    """Written by every creation and deletion, so that racing ones cannot pass the limit together."""

    live: int = 0


DEFINITIONS = Items(Definition, "definition|{0}")
LIVE_BY_KEY = Items(Definition, "definitions", "{0}")
"""Copies by key, so that finding by key and listing are each one read."""
DELETED_BY_ID = Items(Definition, "hidden-definitions", "{0}")
"""Copies of the definitions that were deleted after being published. Their keys are free again."""
DEFINITION_COUNT = Items(Count, "definition-count")
DRAFTS = Items(Draft, "draft|{0}")
VERSIONS = Items(Version, "version|{0}", "{1}")
VERSION_SUMMARIES = Items(VersionSummary, "versions|{0}", "{1:010d}", descending=True)
CATEGORIES = NamedRepository("category", Category)
