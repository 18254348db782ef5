"""Collections and their records."""

from datetime import datetime
from enum import IntEnum

from msgspec import UNSET, Struct, UnsetType

from signoff_core.model.exact import JsonObject
from signoff_core.wire.common import Editable, Strict
from signoff_core.wire.names import Key, Title


class ProcessStatus(IntEnum):
    RUNNING = 1
    APPROVED = 2
    REJECTED = 3
    CANCELLED = 4
    FAILED = 5


class CreateCollectionRequest(Strict, kw_only=True):
    name: Key
    form: Key
    title: Title | UnsetType = UNSET


class Collection(Struct):
    name: str
    title: str
    form: str
    created_at: datetime


class CollectionResult(Struct):
    collection: Collection
    deduplicated: bool


class CreateRecordRequest(Strict, kw_only=True):
    data: JsonObject
    id: Key | UnsetType = UNSET


class UpdateRecordRequest(Strict, kw_only=True):
    data: JsonObject
    """A merge patch: the fields left out stay, and null removes one."""


class Record(Editable):
    id: str
    data: JsonObject
    process_instance_id: str | None
    process_status: ProcessStatus | None
    created_at: datetime
    updated_at: datetime


class RecordResult(Struct):
    record: Record
    deduplicated: bool
