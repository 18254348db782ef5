"""The package routes under `/api`."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import UNSET, Meta, Struct, UnsetType, field

from signoff_core.model.problems import Problem
from signoff_core.wire.common import Id, Strict
from signoff_core.wire.names import Title

ConflictState: TypeAlias = Literal["none", "identical", "id_conflict"]
ImportAction: TypeAlias = Literal["create", "keep_existing", "overwrite", "rename"]
ImportOutcome: TypeAlias = Literal["created", "overwritten", "renamed", "kept_existing", "skipped_identical"]


class ExportQuery(Strict, kw_only=True):
    version: Id | UnsetType = UNSET


class PackageSummary(Struct, frozen=True):
    package_format: str
    format_version: str
    package_id: str
    package_hash: str


class PackagedWorkflow(Struct, frozen=True):
    source_id: str
    name: str
    description: str
    source_revision: int
    enabled: bool
    content_hash: str
    graph_hash: str
    node_count: int
    edge_count: int


class LocalWorkflow(Struct, frozen=True):
    id: str
    version: int
    content_hash: str
    graph_hash: str


class PackageConflict(Struct, frozen=True, omit_defaults=True):
    state: ConflictState
    local_workflow: LocalWorkflow | None = None


class Inspection(Struct, frozen=True):
    id: str
    status: Literal["ready", "consumed"]
    expires_at: datetime
    package: PackageSummary
    workflow: PackagedWorkflow
    conflict: PackageConflict
    warnings: list[Problem]


class InspectionReply(Struct, frozen=True):
    inspection: Inspection


class Resolution(Strict, kw_only=True):
    # Plain text, because a wrong action has an error code of its own.
    action: Annotated[str, Meta(extra_json_schema={"enum": list(get_args(ImportAction))})] = ""
    new_workflow_id: str = ""
    new_name: Title | UnsetType = UNSET
    """With `rename`. By default, the package's name followed by the new key."""


class PackageImportRequest(Strict, kw_only=True):
    # Nothing is required here, so that a missing part gets the package routes' own error code.
    inspection_id: Annotated[str, Meta(max_length=256)] = ""
    resolution: Resolution = field(default_factory=Resolution)
    confirm_overwrite: bool = False


class PackageImport(Struct, frozen=True):
    id: str
    inspection_id: str
    status: Literal["succeeded"]
    result: ImportOutcome
    action: ImportAction
    source_workflow_id: str
    target_workflow_id: str
    workflow: LocalWorkflow
    applied_at: datetime


class PackageImportReply(Struct, frozen=True):
    applied: PackageImport = field(name="import")
