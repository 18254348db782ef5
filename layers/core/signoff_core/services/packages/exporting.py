"""A definition's open draft, or one of its versions, as an archive."""

from typing import NamedTuple

from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg
from signoff_core.packages.canonical import sha256
from signoff_core.packages.container import SUFFIX, write_package
from signoff_core.packages.errors import Fault
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, drafts, versions
from signoff_core.services.packages import retention, shared
from signoff_core.services.packages.auditing import STORE_FAULTS, record_alone
from signoff_core.services.packages.local import payload_of


class Export(NamedTuple):
    filename: str
    archive: bytes
    package_hash: str


def export(call: Call, ref: str, version: str | None) -> Export:
    try:
        return _export(call, ref, version)
    except NotFound as error:
        raise Fault.WORKFLOW_NOT_FOUND.error(error.msg, workflow_id=ref) from None
    except STORE_FAULTS as error:
        raise Fault.EXPORT_FAILED.error(msg("package.export_failed")) from error


def _export(call: Call, ref: str, version: str | None) -> Export:
    session, definition = call.session, access.readable(call, ref)
    if version is None:
        versions.in_scope(call, definition)
    else:
        versions.usable(call, definition.id, version)
    draft = drafts.with_forms(session, definition, version)
    if draft.document.keys() & {"forms", "tables", "totals", "calendars"}:
        raise Fault.WORKFLOW_INVALID.error(msg("package.forms_key"))
    payload = payload_of(definition, draft, shared.used_by(session, draft.document))
    archive = write_package(payload, definition.updated_at)
    package_hash = sha256(archive)
    digest = package_hash.removeprefix("sha256:")
    # The effect that deletes the archive is committed first, so that no failure can leave one behind.
    retention.extend_archive(session, digest)
    session.runtime.blobs.put(retention.archive_key(session.namespace, digest), archive)
    record_alone(call, "export", f"workflow/{definition.key}", package_hash=package_hash, version=version)
    return Export(payload.id + SUFFIX, archive, package_hash)
