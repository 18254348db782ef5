"""Definitions and versions under /v1."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.problems import Analysis, Problem
from signoff_core.model.specification import FrozenChild, Kind
from signoff_core.wire.common import Id, Line, PageQuery, Strict
from signoff_core.wire.names import Description, Key, PlainName, Reason, Title, VersionName

Confirmations: TypeAlias = Annotated[list[Annotated[str, Meta(max_length=300)]], Meta(max_length=2000)]


class CreateWorkflowDefinitionRequest(Strict, kw_only=True):
    name: PlainName
    description: Description = ""
    title: Title | UnsetType = UNSET
    category: Key | UnsetType = UNSET


class WorkflowDefinition(Struct):
    id: str
    namespace_id: str
    name: str
    description: str
    revision: str
    """1, plus one per version."""
    created_at: datetime
    updated_at: datetime
    title: str
    category: str | None
    latest_version: str | None
    disabled: bool


class WorkflowDefinitionResult(Struct):
    definition: WorkflowDefinition
    deduplicated: bool


class DefinitionQuery(PageQuery, kw_only=True):
    keyword: Line = ""
    category: Line = ""


class PublishWorkflowVersionRequest(Strict, kw_only=True):
    version: VersionName
    specification: JsonObject
    reason: Reason
    confirm: Confirmations | UnsetType = UNSET
    """The names of the controls that it weakens. A program that sends this, even empty, is held to it like a person."""


class WorkflowVersion(Struct):
    id: str
    namespace_id: str
    definition_id: str
    version: str
    specification: JsonObject
    content_digest: str
    published_by: str
    """The credential's id, or the user's for someone who signed in with OIDC."""
    published_at: datetime
    analysis: Analysis


class RetireVersionRequest(Strict, kw_only=True):
    reason: Reason | UnsetType = UNSET


class RetiredVersion(Struct):
    version: WorkflowVersion
    retired_at: datetime
    deduplicated: bool


class WorkflowVersionResult(Struct):
    version: WorkflowVersion
    deduplicated: bool
    warnings: list[Problem]


class VersionSummary(Struct):
    id: str
    definition_id: str
    version: str
    content_digest: str
    published_by: str
    published_by_user: str | None
    published_at: datetime
    reason: str
    forms: dict[str, int]
    """The form versions frozen with it."""
    subprocesses: dict[str, FrozenChild]
    """The versions that it calls, by node id."""
    retired_at: datetime | None = None


class ValidateRequest(Strict, kw_only=True):
    specification: JsonObject
    definition: Id | UnsetType = UNSET
    """The definition that it is meant for, whose CALL grants and draft forms then count."""


class Validation(Struct):
    problems: list[Problem]
    warnings: list[Problem]
    analysis: Analysis | None


class DiffQuery(Strict, kw_only=True, rename={"older": "from", "newer": "to"}):
    older: VersionName
    newer: VersionName


class Weakening(Struct, frozen=True):
    """A control that a version drops or weakens."""

    name: str
    message: str
    message_id: str
    message_params: dict[str, Any]


class VersionChange(Struct):
    kind: Literal["added", "removed", "changed"]
    target: Literal["node", "edge", "setting", "form"]
    id: str | None
    """The node's or edge's id, or the form's name."""
    field: str | None
    """A dotted path, or null for the whole node, edge or form."""
    before: Json
    after: Json


class VersionDiff(Struct, rename={"older": "from", "newer": "to"}):
    older: str
    newer: str
    behaviour: list[VersionChange]
    """What can change how a request runs."""
    layout: list[VersionChange]
    weakens: list[Weakening]
    """Positions, styles, titles and notes."""


class RuleForm(Struct):
    strategy: str
    example: str
    takes_ids: bool
    level: Literal["never", "optional", "required"]
    by_position: bool
    """Whether its tasks are worked out again when someone leaves."""
    grant_subject: bool


class Constraints(Struct):
    specification: JsonObject
    """A JSON Schema, graph included."""
    shapes: dict[str, JsonObject]
    """The JSON Schema of each node shape's `data`."""
    edge: JsonObject
    rules: list[RuleForm]
    limits: dict[str, int]


class Startable(Struct):
    id: str
    name: str
    title: str
    description: str
    version: str


class StartableGroup(Struct):
    category: str | None
    title: str | None
    definitions: list[Startable]


class StartableGroups(Struct):
    groups: list[StartableGroup]


class StarterChoice(Struct):
    node_id: str
    title: str


class StartForm(Startable):
    kind: Kind
    schema: JsonObject | None
    """Null where the data is free-form."""
    collection: str | None
    starter_choices: list[StarterChoice]
    """The steps whose people the starter picks, in `assignees`."""
    templated_title: bool = False
    """Whether the title comes from a template, so that a person cannot give one."""
