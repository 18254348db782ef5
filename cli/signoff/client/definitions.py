"""Definitions, their versions and their grants. A `definition` is an id or a name."""

from collections.abc import Mapping, Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given
from signoff.client.paging import Listing
from signoff_core.model.exact import Json, JsonObject


class Definitions(Resource):
    def create(
        self,
        name: str,
        *,
        title: str | None = None,
        description: str | None = None,
        category: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.WorkflowDefinitionResult:
        body = given(name=name, title=title, description=description, category=category)
        return self._api.call(
            "POST /v1/workflow-definitions", models.WorkflowDefinitionResult, body=body, key=idempotency_key
        )

    def get(self, definition: str) -> models.WorkflowDefinition:
        return self._api.call("GET /v1/workflow-definitions/{definition_id}", models.WorkflowDefinition, definition)

    def publish(
        self,
        definition: str,
        specification: models.Specification | JsonObject,
        *,
        version: str,
        reason: str,
        confirm: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> models.WorkflowVersionResult:
        """A refusal is an `InvalidArgument` with `problems`. `confirm` names the controls that it weakens."""
        route = "POST /v1/workflow-definitions/{definition_id}/versions"
        body = given(version=version, specification=specification, reason=reason, confirm=confirm)
        return self._api.call(
            route, models.WorkflowVersionResult, definition, body=body, key=idempotency_key, retry=False
        )

    def version(self, definition: str, version: str) -> models.WorkflowVersion:
        route = "GET /v1/workflow-definitions/{definition_id}/versions/{version}"
        return self._api.call(route, models.WorkflowVersion, definition, version)

    def versions(self, definition: str) -> Listing[models.VersionSummary]:
        """Newest first."""
        return self._api.listing(
            "GET /v1/workflow-definitions/{definition_id}/versions", models.VersionSummary, definition
        )

    def retire(
        self, definition: str, version: str, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> models.RetiredVersion:
        """No request can start on the version afterwards, or move to it. This cannot be undone."""
        route, body = "POST /v1/workflow-definitions/{definition_id}/versions/{version}/retire", given(reason=reason)
        return self._api.call(route, models.RetiredVersion, definition, version, body=body, key=idempotency_key)

    def diff(self, definition: str, older: str, newer: str) -> models.VersionDiff:
        route = "GET /v1/workflow-definitions/{definition_id}/diff"
        return self._api.call(route, models.VersionDiff, definition, query={"from": older, "to": newer})

    def diff_draft(
        self, definition: str, older: str, specification: models.Specification | JsonObject
    ) -> models.VersionDiff:
        """What publishing the specification would change, against a version."""
        body = {"from": older, "specification": specification}
        return self._api.call(
            "POST /v1/workflow-definitions/{definition_id}/diff", models.VersionDiff, definition, body=body
        )

    def rename_fields(
        self, definition: str, specification: models.Specification | JsonObject, renames: Sequence[models.FieldRename]
    ) -> JsonObject:
        """The specification with the new names in every setting that mentions the fields. Nothing is stored."""
        route = "POST /v1/workflow-definitions/{definition_id}/rename-fields"
        body = {"specification": specification, "renames": renames}
        return self._api.call(route, models.RenamedFields, definition, body=body).specification

    def parse_conditions(self, conditions: Sequence[Json]) -> models.ParsedConditions:
        return self._api.call("POST /v1/validate/conditions", models.ParsedConditions, body={"conditions": conditions})

    def grants(self, definition: str) -> models.Grants:
        return self._api.call("GET /v1/workflow-definitions/{definition_id}/grants", models.Grants, definition)

    def set_grants(self, definition: str, grants: Sequence[models.Grant], *, etag: str | None = None) -> models.Grants:
        """They replace all that it had."""
        route = "PUT /v1/workflow-definitions/{definition_id}/grants"
        return self._api.call(route, models.Grants, definition, body={"grants": grants}, etag=etag)

    def validate(
        self, specification: models.Specification | JsonObject, *, definition: str | None = None
    ) -> models.Validation:
        """Run every publish check, and store nothing."""
        body = given(specification=specification, definition=definition)
        return self._api.call("POST /v1/validate", models.Validation, body=body)

    def preview(
        self,
        definition: str,
        data: Json,
        *,
        version: str | None = None,
        specification: models.Specification | JsonObject | None = None,
        starter: str | None = None,
        assignees: Mapping[str, Sequence[str]] | None = None,
    ) -> models.Preview:
        """The route and the people of a request with this input, if everyone approves."""
        options = given(version=version, specification=specification, starter=starter, assignees=assignees)
        route = "POST /v1/workflow-definitions/{definition_id}/preview"
        return self._api.call(route, models.Preview, definition, body={"input": data, **options})

    def constraints(self) -> models.Constraints:
        return self._api.call("GET /v1/constraints", models.Constraints)

    def startable(self) -> models.StartableGroups:
        return self._api.call("GET /v1/startable", models.StartableGroups)

    def compute(self, definition: str, data: Mapping[str, Json]) -> models.ComputedFields:
        return self._api.call(
            "POST /v1/startable/{definition_id}/compute", models.ComputedFields, definition, body={"data": data}
        )

    def start_form(self, definition: str) -> models.StartForm:
        return self._api.call("GET /v1/startable/{definition_id}", models.StartForm, definition)

    def candidates(self, definition: str, node: str, *, q: str | None = None) -> models.Candidates:
        """The people whom a starter may choose for the step."""
        route = "GET /v1/startable/{definition_id}/candidates"
        return self._api.call(route, models.Candidates, definition, query=given(node=node, q=q))

    def list(self, *, keyword: str | None = None, category: str | None = None) -> Listing[models.WorkflowDefinition]:
        route = "GET /v1/workflow-definitions"
        return self._api.listing(route, models.WorkflowDefinition, keyword=keyword, category=category)
