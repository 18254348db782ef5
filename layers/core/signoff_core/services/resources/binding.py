"""What an instance does with its record. While it runs, nothing else may change that record."""

from signoff_core.model import limits
from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.resources import library
from signoff_core.services.resources.repository import COLLECTIONS, FORMS, RECORDS
from signoff_core.store.session import Session
from signoff_core.wire.collections import ProcessStatus as ProcessStatus
from signoff_core.wire.collections import Record


def schema_of(session: Session, collection: str) -> JsonObject:
    """Return the schema of the latest version of the collection's form."""
    form = FORMS.find(session, COLLECTIONS.find(session, collection).form)
    return library.version_of(session, form).schema


def find_record(session: Session, collection: str, record_id: str) -> Record:
    record = RECORDS.get(session, collection, record_id) if 0 < len(record_id) <= limits.ID_CHARACTERS else None
    if record is None:
        raise NotFound(msg("library.no_record", collection=collection, record=record_id[: limits.ID_CHARACTERS]))
    return record


def idle(record: Record) -> Record:
    if record.process_status is ProcessStatus.RUNNING:
        message = msg("library.record_busy", record=record.id)
        raise StateConflict(message, instance_id=record.process_instance_id)
    return record


def read_for_start(session: Session, collection: str, record_id: str) -> JsonObject:
    return idle(find_record(session, collection, record_id)).data


def write_from_instance(
    session: Session, collection: str, record_id: str, data: JsonObject, instance_id: str, process_status: int
) -> None:
    """Queue the instance's whole data as the record's, creating the record if need be."""
    before, now = RECORDS.get(session, collection, record_id), to_datetime(session.now)
    if before and before.process_instance_id != instance_id:
        idle(before)
    created_at = before.created_at if before else now
    record = Record(record_id, data, instance_id, ProcessStatus(process_status), created_at, now)
    RECORDS.save(session, record, collection, record_id)
