"""The second step: one transaction checks the inspection and its snapshot, writes the draft, and keeps the result."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import cast, get_args

import msgspec
from msgspec.structs import replace

from signoff_core.model.errors import IdempotencyConflict, SignoffError
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.packages.container import Payload, request_hash
from signoff_core.packages.content import read_graph
from signoff_core.packages.errors import Fault
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call, Idempotency
from signoff_core.services.common.runner import Outcome, command
from signoff_core.services.definitions import access, changes, drafts, lookup
from signoff_core.services.definitions.repository import DEFINITIONS, Definition, Draft
from signoff_core.services.packages import local, renaming, shared
from signoff_core.services.packages.auditing import STORE_FAULTS, record_alone
from signoff_core.services.packages.repository import (
    CATEGORY,
    IMPORTS,
    INSPECTIONS,
    ImportRecord,
    InspectionRecord,
    live_inspection,
    owner_of,
    payload_key,
)
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session
from signoff_core.wire.names import Key
from signoff_core.wire.packages import (
    ConflictState,
    ImportAction,
    ImportOutcome,
    LocalWorkflow,
    PackageImport,
    PackageImportRequest,
)

OUTCOMES: dict[ConflictState, dict[ImportAction, ImportOutcome]] = {
    "none": {"create": "created"},
    "identical": {"keep_existing": "skipped_identical"},
    "id_conflict": {"keep_existing": "kept_existing", "overwrite": "overwritten", "rename": "renamed"},
}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


@dataclass(frozen=True)
class _Order:
    import_id: str
    inspection_id: str
    action: ImportAction
    new_key: str
    confirmed: bool
    new_name: str


def apply(call: Call, request: PackageImportRequest) -> Outcome[PackageImport]:
    try:
        return _apply_once(call, request)
    except SignoffError as refusal:
        # The refusal matters more to the caller than its audit entry does.
        with suppress(*STORE_FAULTS):
            record_alone(call, "import", f"inspection/{request.inspection_id.strip()}", code=refusal.code)
        raise


def _apply_once(call: Call, request: PackageImportRequest) -> Outcome[PackageImport]:
    key = call.headers.get("idempotency-key", "").strip().lower()
    if not _UUID.fullmatch(key):
        raise Fault.IDEMPOTENCY_KEY_REQUIRED.error(msg("package.key_needed"))
    order = _order(request)
    fingerprint = request_hash(order.inspection_id, order.action, order.new_key, order.confirmed, order.new_name)
    keyed = replace(call, idempotency=Idempotency(key, fingerprint))
    try:
        return _try(keyed, owner_of(call.caller), order)
    except IdempotencyConflict:
        raise Fault.IDEMPOTENCY_KEY_REUSED.error(msg("package.key_reused")) from None
    except STORE_FAULTS as error:
        message = msg("package.unconfirmed")
        raise Fault.IMPORT_FAILED.error(message) from error


def _order(request: PackageImportRequest) -> _Order:
    action, new_key = request.resolution.action.strip(), request.resolution.new_workflow_id.strip()
    if action not in get_args(ImportAction):
        raise Fault.INVALID_ACTION.error(msg("package.bad_action", known=", ".join(get_args(ImportAction))))
    if new_key and action != "rename":
        raise Fault.INVALID_ACTION.error(msg("package.key_without_rename"))
    new_name = (request.resolution.new_name or "").strip()
    if new_name and action != "rename":
        raise Fault.INVALID_ACTION.error(msg("editing.name_needs_rename"))
    inspection_id = request.inspection_id.strip()
    return _Order(
        f"wpii_{new_id()}", inspection_id, cast(ImportAction, action), new_key, request.confirm_overwrite, new_name
    )


@command("package-import", "{owner}")
def _try(call: Call, owner: str, order: _Order) -> PackageImport:
    try:
        return _carry_out(call, order)
    except SignoffError:
        # What stood in the way may be a rival import, committed after this one had read the inspection.
        call.session.reset()
        _require_ready(live_inspection(call, order.inspection_id))
        raise


def _carry_out(call: Call, order: _Order) -> PackageImport:
    session, record = call.session, live_inspection(call, order.inspection_id)
    inspection = record.inspection
    _require_ready(record)
    if order.action == "rename":
        _check_new_key(order.new_key)
    existing = _unchanged_definition(call, record)
    outcome = _outcome(record, order)
    if order.action == "keep_existing" and inspection.conflict.local_workflow:
        workflow = inspection.conflict.local_workflow
    else:
        workflow = _write(call, order, existing)
    result = PackageImport(
        id=order.import_id,
        inspection_id=inspection.id,
        status="succeeded",
        result=outcome,
        action=order.action,
        source_workflow_id=inspection.workflow.source_id,
        target_workflow_id=workflow.id,
        workflow=workflow,
        applied_at=to_datetime(session.now),
    )
    consumed = replace(record, inspection=replace(inspection, status="consumed"))
    INSPECTIONS.save(session, consumed, inspection.id, expires=record.kept_until)
    kept = ImportRecord(record.owner, session.now, result)
    IMPORTS.create(session, kept, result.id, expires=kept.kept_until)
    detail = {"import_id": result.id, "result": outcome, "package_hash": inspection.package.package_hash}
    audit.record(call, CATEGORY, "import", f"workflow/{workflow.id}", **detail)
    return result


def _require_ready(record: InspectionRecord) -> None:
    if record.inspection.status != "ready":
        raise Fault.INSPECTION_CONSUMED.error(msg("package.consumed"))


def _check_new_key(key: str) -> None:
    try:
        msgspec.convert(key, Key)
    except msgspec.ValidationError:
        message = msg("package.bad_key")
        raise Fault.INVALID_RENAME_ID.error(message) from None


def _unchanged_definition(call: Call, record: InspectionRecord) -> Definition | None:
    """Return the conflicting definition. The transaction commits only if it is still as it was inspected."""
    session, key = call.session, record.inspection.workflow.source_id
    listed = lookup.by_key(session, key)
    definition = listed and lookup.by_id(session, listed.id)
    snapshot = definition and (definition.id, local.summary_of(definition, drafts.with_forms(session, definition)))
    if (snapshot or (None, None)) != (record.definition_id, record.inspection.conflict.local_workflow):
        message = msg("package.local_changed")
        raise Fault.CONFLICT_CHANGED.error(message, workflow_id=key)
    if definition:
        DEFINITIONS.guard(session, definition.id)
    return definition


def _outcome(record: InspectionRecord, order: _Order) -> ImportOutcome:
    state, key = record.inspection.conflict.state, record.inspection.workflow.source_id
    if order.action not in OUTCOMES[state]:
        message = msg("package.action_not_allowed", state=state, allowed=" or ".join(OUTCOMES[state]))
        raise Fault.ID_CONFLICT.error(message, workflow_id=key)
    if order.action == "overwrite" and not order.confirmed:
        raise Fault.OVERWRITE_CONFIRMATION_REQUIRED.error(msg("package.confirm_overwrite"), workflow_id=key)
    return OUTCOMES[state][order.action]


def _write(call: Call, order: _Order, existing: Definition | None) -> LocalWorkflow:
    session, payload = call.session, _inspected_payload(call.session, order.inspection_id)
    content = read_graph(payload.graph_json)
    draft = Draft(content.document, content.forms)
    shared.create_missing(call, content.shared)
    if existing and order.action == "overwrite":
        access.require_design(call, existing)
        if existing.disabled == payload.enabled:
            access.require_manage(call, existing)
        described = replace(existing, title=payload.name, description=payload.description, disabled=not payload.enabled)
        written = drafts.overwrite(session, changes.by_caller(call, described), draft)
    else:
        if order.new_key and lookup.match(session, order.new_key):
            raise Fault.INVALID_RENAME_ID.error(msg("package.key_taken"), workflow_id=order.new_key)
        title = payload.name
        if order.new_key:
            title = order.new_name or renaming.title_for(payload.name, order.new_key)
            draft = renaming.with_own_forms(session, draft, payload.id, order.new_key)
        new = changes.new(call, order.new_key or payload.id, title, payload.description)
        new = changes.with_starters_of(existing, new) if existing else new
        written = drafts.open_with(session, replace(new, disabled=not payload.enabled), draft)
    return local.summary_of(written, draft)


def _inspected_payload(session: Session, inspection_id: str) -> Payload:
    stored = session.runtime.blobs.get(payload_key(session.namespace, inspection_id))
    if stored is None:
        raise Fault.IMPORT_FAILED.error(msg("package.upload_gone"))
    return msgspec.json.decode(stored, type=Payload)
