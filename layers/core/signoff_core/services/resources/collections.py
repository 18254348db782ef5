"""Collections and their records. A collection always uses the latest version of its form."""

from msgspec.structs import replace

from signoff_core.engine.data import check_record
from signoff_core.model import exact, limits, schemas
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.resources.binding import find_record, idle, schema_of
from signoff_core.services.resources.repository import COLLECTIONS, FORMS, RECORDS
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.collections import (
    Collection,
    CreateCollectionRequest,
    CreateRecordRequest,
    Record,
    RecordResult,
)
from signoff_core.wire.common import Page, PageQuery


@command("collection.create")
def create(call: Call, body: CreateCollectionRequest) -> Collection:
    """A collection is never deleted or given another form, so a version that names it can always run."""
    form = FORMS.get(call.session, body.form)
    if form is None:
        raise InvalidArgument(msg("common.no_such", kind="form", name=body.form), field="form")
    FORMS.items.save(call.session, replace(form, collections=[*form.collections, body.name]), form.name)
    collection = Collection(body.name, body.title or body.name, form.name, to_datetime(call.session.now))
    return COLLECTIONS.add(call, body.name, collection)


def records(session: Session, collection: str, query: PageQuery) -> Page[Record]:
    return page_of_span(session, RECORDS.span(COLLECTIONS.find(session, collection).name), query, as_stored)


def create_record(call: Call, collection: str, body: CreateRecordRequest) -> RecordResult:
    return RecordResult(*_create_record(call, collection, body.id or ordered_id(call.session.now), body.data))


@command("record.create", "{collection}")
def _create_record(call: Call, collection: str, record_id: str, data: JsonObject) -> Record:
    schema, now = schema_of(call.session, collection), to_datetime(call.session.now)
    if RECORDS.get(call.session, collection, record_id):
        raise StateConflict(msg("library.record_exists", collection=collection, record=record_id), field="id")
    check_record(data)
    return _write(
        call, collection, Record(record_id, schemas.with_defaults(schema, data), None, None, now, now), "create"
    )


@command("record.update", "{collection}/{record_id}")
def update_record(call: Call, collection: str, record_id: str, patch: JsonObject) -> Record:
    record = idle(find_record(call.session, collection, record_id))
    require_match(call, record)
    check_record(patch)
    changed = replace(record, data=exact.merge_patch(record.data, patch), updated_at=to_datetime(call.session.now))
    return _write(call, collection, changed, "update", record.data)


@command("record.delete", "{collection}/{record_id}")
def delete_record(call: Call, collection: str, record_id: str) -> bool:
    require_match(call, idle(find_record(call.session, collection, record_id)))
    RECORDS.delete(call.session, collection, record_id, guarded=True)
    _log(call, "delete", collection, record_id)
    return True


def _write(call: Call, collection: str, record: Record, action: str, stored: JsonObject | None = None) -> Record:
    if len(exact.dumps(record.data)) > limits.DATA_BYTES:
        raise InvalidArgument(msg("library.record_too_large", most=limits.DATA_BYTES))
    schemas.validate(schema_of(call.session, collection), record.data, "record", stored)
    RECORDS.save(call.session, record, collection, record.id)
    _log(call, action, collection, record.id)
    return record


def _log(call: Call, action: str, collection: str, record_id: str) -> None:
    audit.record(call, "record", action, f"collection/{collection}/{record_id}")
