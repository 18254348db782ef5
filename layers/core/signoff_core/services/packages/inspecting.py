"""The first step of an import, which changes no definition."""

import msgspec

from signoff_core.model import decoding, exact
from signoff_core.model.errors import InvalidArgument, Unprocessable
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.times import to_datetime
from signoff_core.packages.canonical import sha256
from signoff_core.packages.content import Content, read_graph
from signoff_core.packages.errors import Fault
from signoff_core.packages.reading import Package, read_package
from signoff_core.packages.upload import file_of
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import drafts, lookup, review
from signoff_core.services.definitions.repository import Definition, Draft
from signoff_core.services.packages import local, shared
from signoff_core.services.packages.auditing import record_alone
from signoff_core.services.packages.repository import (
    CATEGORY,
    INSPECTIONS,
    READY_MS,
    InspectionRecord,
    owner_of,
    payload_key,
)
from signoff_core.services.packages.retention import DiscardPayload
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session
from signoff_core.wire.names import Description, Key, Title
from signoff_core.wire.packages import Inspection, PackageConflict, PackagedWorkflow, PackageSummary
from signoff_core.wire.patterns import IN_WORDS

_WARNINGS_BYTES = 128 * 1024


def inspect(call: Call, form: bytes) -> Inspection:
    session, package_hash = call.session, None
    try:
        upload = file_of(form, call.headers.get("content-type", ""))
        package_hash = sha256(upload)
        package = read_package(upload)
        content = _accepted(package)
    except Unprocessable as refusal:
        record_alone(call, "inspect", None, code=refusal.code, package_hash=package_hash)
        raise
    record = _examine(call, package, content, package_hash)
    # The effect that deletes the payload is committed first, so that no failure can leave one behind.
    _keep(session, call, record)
    session.runtime.blobs.put(payload_key(session.namespace, record.inspection.id), package.payload.encode())
    return record.inspection


@repeatable
def _keep(session: Session, call: Call, record: InspectionRecord) -> None:
    inspection_id, package_hash = record.inspection.id, record.inspection.package.package_hash
    if INSPECTIONS.get(session, inspection_id) is None:
        INSPECTIONS.create(session, record, inspection_id, expires=record.kept_until)
        session.dispatch(inspection_id, DiscardPayload(inspection_id), record.kept_until)
        audit.record(call, CATEGORY, "inspect", f"inspection/{inspection_id}", package_hash=package_hash)


def _accepted(package: Package) -> Content:
    """The container allows more than a definition can hold."""
    payload, content = package.payload, read_graph(package.payload.graph_json)
    for field, kind in (("id", Key), ("name", Title), ("description", Description)):
        try:
            msgspec.convert(getattr(payload, field), kind)
        except msgspec.ValidationError as error:
            raise Fault.WORKFLOW_INVALID.error(
                msg(
                    "package.unfit",
                    key=field,
                    text=str(error),
                    cause=decoding.explain(error, patterns=IN_WORDS, subject=msg("package.part", key=field))[0],
                )
            ) from None
    try:
        drafts.checked(Draft(content.document, content.forms))
    except InvalidArgument as error:
        raise Fault.WORKFLOW_INVALID.error(error.msg) from None
    return content


def _examine(call: Call, package: Package, content: Content, package_hash: str) -> InspectionRecord:
    manifest, payload = package.manifest, package.payload
    definition = lookup.by_key(call.session, payload.id)
    expires_at = call.session.now + READY_MS
    inspection = Inspection(
        id=f"wpi_{new_id()}",
        status="ready",
        expires_at=to_datetime(expires_at),
        package=PackageSummary(manifest.package_format, manifest.format_version, manifest.package_id, package_hash),
        workflow=PackagedWorkflow(
            source_id=payload.id,
            name=payload.name,
            description=payload.description,
            source_revision=payload.version,
            enabled=payload.enabled,
            content_hash=package.item.content_hash,
            graph_hash=package.item.graph_hash,
            node_count=len(content.graph["nodes"]),
            edge_count=len(content.graph["edges"]),
        ),
        conflict=_conflict(call, definition, package, content),
        warnings=_warnings(call, definition, content),
    )
    definition_id = definition.id if definition else None
    return InspectionRecord(owner_of(call.caller), expires_at, inspection, definition_id)


def _conflict(call: Call, definition: Definition | None, package: Package, content: Content) -> PackageConflict:
    if definition is None:
        return PackageConflict("none")
    draft = drafts.with_forms(call.session, definition)
    identical = local.is_identical(definition, draft, package.payload, content)
    return PackageConflict("identical" if identical else "id_conflict", local.summary_of(definition, draft))


def _warnings(call: Call, definition: Definition | None, content: Content) -> list[Problem]:
    """What publishing would say here, cut to what the inspection's record can hold."""
    validation = review.validate(call, drafts.completed(content.document), definition, content.forms)
    found, size = [*shared.differing(call.session, content.shared), *validation.problems, *validation.warnings], 0
    for count, warning in enumerate(found):
        size += len(exact.dumps(warning))
        if size > _WARNINGS_BYTES:
            return [*found[:count], Problem.of("MORE_WARNINGS", msg("package.more_warnings", count=len(found) - count))]
    return found
