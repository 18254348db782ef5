"""Moving workflows in and out: packages, and other engines' models."""

import uuid
from collections.abc import Mapping

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.encoding import given


class Packages(Resource):
    def export(self, definition: str, *, version: str | None = None) -> bytes:
        """A `.csapkg.zip` of the open draft, else of the latest version, or of the version named."""
        return self._api.content("GET /api/workflows/{workflow_id}/package", definition, query={"version": version})

    def inspect(self, archive: bytes) -> models.Inspection:
        """Verify a package and compare it with what is there. No definition changes."""
        files = {"file": ("workflow.csapkg.zip", archive, "application/zip")}
        return self._api.call("POST /api/workflow-package-inspections", models.InspectionReply, files=files).inspection

    def inspection(self, inspection_id: str) -> models.Inspection:
        route = "GET /api/workflow-package-inspections/{inspection_id}"
        return self._api.call(route, models.InspectionReply, inspection_id).inspection

    def apply(
        self,
        inspection_id: str,
        action: models.ImportAction,
        *,
        new_workflow_id: str = "",
        new_name: str | None = None,
        confirm_overwrite: bool = False,
        idempotency_key: str | None = None,
    ) -> models.PackageImport:
        """It writes a draft, never a version. The key must be a UUID."""
        resolution = given(action=action, new_workflow_id=new_workflow_id, new_name=new_name)
        body = {"inspection_id": inspection_id, "resolution": resolution, "confirm_overwrite": confirm_overwrite}
        key = str(uuid.uuid4()) if idempotency_key is None else idempotency_key
        return self._api.call(
            "POST /api/workflow-package-imports", models.PackageImportReply, body=body, key=key
        ).applied

    def result(self, import_id: str) -> models.PackageImport:
        return self._api.call(
            "GET /api/workflow-package-imports/{import_id}", models.PackageImportReply, import_id
        ).applied

    def convert(
        self,
        source: str | bytes,
        *,
        timezone: str | None = None,
        process: str | None = None,
        encoding: str | None = None,
        answers: Mapping[str, str] | None = None,
    ) -> models.Conversion:
        """A yudao or BPMN file's bytes, or its text. `answers` maps a question's id to its answer.

        A refusal has the code NOT_CONVERTIBLE, with `details["report"]` and `details["questions"]`.
        """
        file = {"content": source} if isinstance(source, bytes) else {"source": source}
        body = given(**file, timezone=timezone, process=process, encoding=encoding, answers=answers and dict(answers))
        return self._api.call("POST /v1/convert", models.Conversion, body=body)
