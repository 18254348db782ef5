"""The routes' work on collections and their records."""

from msgspec.structs import replace

from signoff_core.engine.data import check_record
from signoff_core.model import exact, limits, schemas
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.collections.binding import COLLECTIONS, find_record, idle, record_slot, records_of, schema_of
from signoff_core.services.definitions.shelf import large_page
from signoff_core.services.forms.library import FORMS
from signoff_core.services.preconditions import require_match
from signoff_core.services.receipts import once
from signoff_core.store.session import Session
from signoff_core.store.slots import ordered_id
from signoff_core.wire.collections import (
    Collection,
    CollectionResult,
    CreateCollectionRequest,
    CreateRecordRequest,
    Record,
    RecordResult,
)
from signoff_core.wire.common import Page, PageQuery


def create(call: Call, body: CreateCollectionRequest) -> CollectionResult:
    """A collection is never deleted or given another form, so a version that names it can always run."""
    session = call.session

    def work() -> Collection:
        form = FORMS.get(session, body.form)
        if form is None:
            raise InvalidArgument(msg("common.no_such", kind="form", name=body.form), field="form")
        session.save(FORMS.slot(form.name), replace(form, collections=[*form.collections, body.name]))
        collection = Collection(body.name, body.title or body.name, form.name, to_datetime(session.now))
        return COLLECTIONS.add(call, body.name, collection)

    return CollectionResult(*once(call, "collection.create", "", Collection, work))


def records(session: Session, collection: str, query: PageQuery) -> Page[Record]:
    return large_page(session, records_of(COLLECTIONS.find(session, collection).name), Record, query)


def create_record(call: Call, collection: str, body: CreateRecordRequest) -> RecordResult:
    session = call.session
    record_id = body.id or ordered_id(session.now)

    def work() -> Record:
        schema, now = schema_of(session, collection), to_datetime(session.now)
        if session.get(record_slot(collection, record_id)):
            raise StateConflict(msg("library.record_exists", collection=collection, record=record_id), field="id")
        check_record(body.data)
        data = schemas.with_defaults(schema, body.data)
        return _write(call, collection, Record(record_id, data, None, None, now, now), "create")

    return RecordResult(*once(call, "record.create", collection, Record, work))


def update_record(call: Call, collection: str, record_id: str, patch: JsonObject) -> Record:
    def work() -> Record:
        record = idle(find_record(call.session, collection, record_id))
        require_match(call, record)
        check_record(patch)
        data = exact.merge_patch(record.data, patch)
        changed = replace(record, data=data, updated_at=to_datetime(call.session.now))
        return _write(call, collection, changed, "update", record.data)

    return once(call, "record.update", f"{collection}/{record_id}", Record, work).result


def delete_record(call: Call, collection: str, record_id: str) -> None:
    def work() -> bool:
        require_match(call, idle(find_record(call.session, collection, record_id)))
        call.session.delete(record_slot(collection, record_id), guarded=True)
        _log(call, "delete", collection, record_id)
        return True

    once(call, "record.delete", f"{collection}/{record_id}", bool, work)


def _write(call: Call, collection: str, record: Record, action: str, stored: JsonObject | None = None) -> Record:
    if len(exact.dumps(record.data)) > limits.DATA_BYTES:
        raise InvalidArgument(msg("library.record_too_large", most=limits.DATA_BYTES))
    schemas.validate(schema_of(call.session, collection), record.data, "record", stored)
    call.session.save(record_slot(collection, record.id), record)
    _log(call, action, collection, record.id)
    return record


def _log(call: Call, action: str, collection: str, record_id: str) -> None:
    audit.record(call, "record", action, f"collection/{collection}/{record_id}")
