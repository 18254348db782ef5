"""Definitions under /v1: their versions, grants, checks, start forms, reviews and templates."""

from signoff_core.http import Api
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import (
    access,
    constraints,
    diff,
    drafting,
    portal,
    registry,
    review,
    sharing,
    versions,
)
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.queries import candidates, computed
from signoff_core.services.instances.queries.preview import preview
from signoff_core.services.migration import migrating
from signoff_core.services.reviews import naming, opening, showing
from signoff_core.wire.candidates import Candidates, ChoiceQuery
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.definitions import (
    Constraints,
    CreateWorkflowDefinitionRequest,
    DefinitionQuery,
    DiffQuery,
    PublishWorkflowVersionRequest,
    RetiredVersion,
    RetireVersionRequest,
    StartableGroups,
    StartForm,
    ValidateRequest,
    Validation,
    VersionDiff,
    VersionSummary,
    WorkflowDefinition,
    WorkflowDefinitionResult,
    WorkflowVersion,
    WorkflowVersionResult,
)
from signoff_core.wire.drafting import (
    DraftDiffRequest,
    ParseConditionsRequest,
    ParsedConditions,
    RenamedFields,
    RenameFieldsRequest,
)
from signoff_core.wire.grants import Grants, SetGrantsRequest
from signoff_core.wire.instances import ComputedFields, ComputeRequest, Preview, PreviewRequest
from signoff_core.wire.migration import MigrationRequest, MigrationResult
from signoff_core.wire.reviews import Change, NamedReview, ReviewedKind, ReviewRequest
from signoff_core.wire.templates import InstallTemplateRequest, TemplateQuery, Templates

PUBLISH = Permission.DEFINITIONS_PUBLISH

handler = api = Api()


@api.post("/v1/workflow-definitions", status=201, needs=PUBLISH)
def create_workflow_definition(call: Call, body: CreateWorkflowDefinitionRequest) -> WorkflowDefinitionResult:
    """Create a definition with no version."""
    return registry.create(call, body)


@api.get("/v1/workflow-definitions")
def list_workflow_definitions(call: Call, query: DefinitionQuery) -> Page[WorkflowDefinition]:
    """The definitions that the caller may read, by name."""
    return registry.page(call, query)


@api.get("/v1/workflow-definitions/{definition_id}")
def get_workflow_definition(call: Call, definition_id: str) -> WorkflowDefinition:
    """A definition, by id or name, without its rules."""
    return registry.get(call, definition_id)


@api.post("/v1/workflow-definitions/{definition_id}/versions", status=201, on_review=opening.open_review)
def publish_workflow_version(
    call: Call, definition_id: str, body: PublishWorkflowVersionRequest
) -> WorkflowVersionResult:
    """Check a specification and publish it as an immutable version."""
    return versions.publish(call, definition_id, body)


@api.get("/v1/workflow-definitions/{definition_id}/versions")
def list_workflow_versions(call: Call, definition_id: str, query: PageQuery) -> Page[VersionSummary]:
    """A definition's versions, newest first."""
    return versions.page(call, definition_id, query)


@api.get("/v1/workflow-definitions/{definition_id}/versions/{version}")
def get_workflow_version(call: Call, definition_id: str, version: str) -> WorkflowVersion:
    """A version with its specification, verified against its digest."""
    return versions.get(call, definition_id, version)


@api.post("/v1/workflow-definitions/{definition_id}/versions/{version}/retire")
def retire_workflow_version(call: Call, definition_id: str, version: str, body: RetireVersionRequest) -> RetiredVersion:
    """Stop programs from starting an earlier version. Its running requests go on."""
    return versions.retire(call, definition_id, version, body.reason or "")


@api.get("/v1/workflow-definitions/{definition_id}/diff")
def diff_workflow_versions(call: Call, definition_id: str, query: DiffQuery) -> VersionDiff:
    """What differs between two versions: behaviour apart from layout."""
    return diff.between(call, definition_id, query)


@api.post("/v1/workflow-definitions/{definition_id}/diff", changes=False)
def diff_draft(call: Call, definition_id: str, body: DraftDiffRequest) -> VersionDiff:
    """What publishing a specification would change, against a version."""
    return diff.to_draft(call, definition_id, body)


@api.post("/v1/workflow-definitions/{definition_id}/rename-fields", changes=False)
def rename_fields(call: Call, definition_id: str, body: RenameFieldsRequest) -> RenamedFields:
    """A specification with the new names of fields in every setting that mentions them. Stores nothing."""
    return drafting.rename_fields(call, definition_id, body)


@api.get("/v1/workflow-definitions/{definition_id}/grants")
def get_grants(call: Call, definition_id: str) -> Grants:
    """Who may start, design, manage and call a definition."""
    return sharing.get(call, definition_id)


@api.put("/v1/workflow-definitions/{definition_id}/grants", conditional=True, on_review=opening.open_review)
def set_grants(call: Call, definition_id: str, body: SetGrantsRequest) -> Grants:
    """Replace a definition's grants. Needs MANAGE or `admin`."""
    return sharing.set_all(call, definition_id, body.grants)


@api.post("/v1/workflow-definitions/{definition_id}/preview", changes=False)
def preview_request(call: Call, definition_id: str, body: PreviewRequest) -> Preview:
    """The steps and people that an input would meet if everyone approved."""
    return preview(call, definition_id, body)


@api.post("/v1/validate", changes=False)
def validate_specification(call: Call, body: ValidateRequest) -> Validation:
    """Run every publish check, and store nothing."""
    return review.answer(call, body)


@api.post("/v1/validate/conditions", changes=False)
def parse_conditions(call: Call, body: ParseConditionsRequest) -> ParsedConditions:
    """Conditions in their usual spelling, and as the rows of a builder."""
    return drafting.parse_conditions(body.conditions)


@api.get("/v1/constraints")
def get_constraints(call: Call) -> Constraints:
    """The specification's JSON Schema, the assignee rules and the limits."""
    return constraints.describe(call.session.runtime.config)


@api.get("/v1/startable")
def list_startable(call: Call) -> StartableGroups:
    """What the caller may start, by category."""
    return portal.groups(call)


@api.get("/v1/startable/{definition_id}")
def get_start_form(call: Call, definition_id: str) -> StartForm:
    """The form and the choices of people that starting a definition asks for."""
    return portal.form(call, definition_id)


@api.get("/v1/startable/{definition_id}/candidates")
def list_start_candidates(call: Call, definition_id: str, query: ChoiceQuery) -> Candidates:
    """The people whom the caller may choose for a step when starting a request."""
    return candidates.for_start(call, definition_id, query)


# Here and not with the other routes of an instance, because its proofs need this function's whole core.
@api.post("/v1/instances/{instance_id}/migrate", prefetch=instances.prefetch)
def migrate_instance(call: Call, instance_id: str, body: MigrationRequest) -> MigrationResult:
    """As a manager, move a running request to another version."""
    return migrating.migrate(call, instance_id, body)


@api.post("/v1/startable/{definition_id}/compute", changes=False)
def compute_start_fields(call: Call, definition_id: str, body: ComputeRequest) -> ComputedFields:
    """The computed fields of a start form, for what has been typed so far."""
    return computed.for_start(call, definition_id, body.data)


@api.get("/v1/reviews", shared=True)
def list_reviews(call: Call, query: PageQuery) -> Page[NamedReview]:
    """The definitions, tables, totals and calendars that name a review process."""
    access.require_browsing(call)
    return naming.page(call.session, query)


@api.get("/v1/reviews/{kind}/{name}", shared=True)
def get_review(call: Call, kind: ReviewedKind, name: str) -> NamedReview:
    """The review process that a resource names, if any."""
    return naming.get(call, kind, name)


@api.put("/v1/reviews/{kind}/{name}", shared=True, conditional=True, on_review=opening.open_review)
def set_review(call: Call, kind: ReviewedKind, name: str, body: ReviewRequest) -> NamedReview:
    """Name a resource's review process. Once it has one, changing or removing that is itself reviewed."""
    return naming.set_review(call, kind, name, body.process)


@api.get("/v1/changes/{change_id}")
def get_change(call: Call, change_id: str) -> Change:
    """A change that was held for review, for whoever may see its request."""
    return showing.get(call, change_id)


@api.get("/v1/templates", needs=PUBLISH)
def list_templates(call: Call, query: TemplateQuery) -> Templates:
    """The processes that come with Signoff."""
    # The reader of project files is slow to import, and only these two routes need it.
    from signoff_core.services.packages import templates

    return templates.listed(query.language)


@api.post("/v1/templates/{name}/install", status=201, needs=PUBLISH)
def install_template(call: Call, name: str, body: InstallTemplateRequest) -> WorkflowDefinitionResult:
    """Create a definition from a template, with whatever it uses that is missing here."""
    from signoff_core.services.packages import templates

    return templates.install(call, name, body)
