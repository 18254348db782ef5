"""Workflows moving in and out: packages, and other engines' models."""

from msgspec import UNSET

from signoff_core.http import PACKAGES, V1, Api, File, Reply
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access
from signoff_core.services.packages import exporting, importing, inspecting
from signoff_core.services.packages.repository import live_inspection, own_import
from signoff_core.wire.conversion import Conversion, ConvertRequest
from signoff_core.wire.packages import ExportQuery, InspectionReply, PackageImportReply, PackageImportRequest

WRITE = Permission.DEFINITIONS_PUBLISH
ZIP = "application/zip"
UPLOAD = {
    "multipart/form-data": {
        "type": "object",
        "required": ["file"],
        "properties": {"file": {"type": "string", "format": "binary", "contentMediaType": ZIP}},
    }
}

handler = api = Api(PACKAGES)


@api.get("/api/workflows/{workflow_id}/package", produces=(ZIP,))
def export_package(call: Call, workflow_id: str, query: ExportQuery) -> File:
    """The open draft, else the latest version, or the version asked for, as a `.csapkg.zip`."""
    filename, archive, package_hash = exporting.export(call, workflow_id, query.version or None)
    return File(archive, ZIP, filename, {"ETag": f'"{package_hash}"', "X-Workflow-Package-SHA256": package_hash})


@api.post("/api/workflow-package-inspections", status=201, needs=WRITE, consumes=UPLOAD)
def inspect_package(call: Call, body: bytes) -> InspectionReply:
    """Verify a package and compare it with what is here. No definition changes."""
    return InspectionReply(inspecting.inspect(call, body))


@api.get("/api/workflow-package-inspections/{inspection_id}", needs=WRITE)
def get_package_inspection(call: Call, inspection_id: str) -> InspectionReply:
    """One of the caller's own inspections, until it expires."""
    return InspectionReply(live_inspection(call, inspection_id).inspection)


@api.post("/api/workflow-package-imports", status=201, needs=WRITE, headers={"Idempotency-Key": True})
def import_package(call: Call, body: PackageImportRequest) -> Reply[PackageImportReply]:
    """Apply an inspection. It writes a draft, never a version.

    The Idempotency-Key must be a UUID.
    """
    result, replayed = importing.apply(call, body)
    return Reply(PackageImportReply(result), 200 if replayed else None)


@api.get("/api/workflow-package-imports/{import_id}", needs=WRITE)
def get_package_import(call: Call, import_id: str) -> PackageImportReply:
    """The result of one of the caller's own imports."""
    return PackageImportReply(own_import(call, import_id))


@api.post("/v1/convert", dialect=V1, changes=False)
def convert_model(call: Call, body: ConvertRequest) -> Conversion:
    """A yudao or BPMN model as a specification, with a report of what changed. Nothing is stored.

    A model that cannot be converted is 422 NOT_CONVERTIBLE, with `details.report` and `details.questions`.
    While only questions are open, `details.graph` is the drawing so far.
    """
    from signoff_core.convert import convert

    access.require_browsing(call, WRITE)
    given = [each for each in (body.content, body.source) if each is not UNSET]
    if len(given) != 1:
        raise InvalidArgument(msg("convert.one_source"), field="content")
    zone, process, encoding = body.timezone or None, body.process or None, body.encoding or None
    return convert(given[0], timezone=zone, process=process, encoding=encoding, answers=body.answers)
