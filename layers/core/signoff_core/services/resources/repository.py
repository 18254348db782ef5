"""Where forms, collections, queues, expressions and uploads are kept."""

from typing import Any, Generic, TypeVar

from msgspec import Struct

from signoff_core.engine.state import Reservation
from signoff_core.model import exact, limits
from signoff_core.model.calendars import CalendarRule
from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.exact import Json, JsonObject, Number
from signoff_core.model.messages import msg
from signoff_core.model.tables import TableContent
from signoff_core.model.totals import TotalRule
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.store.items import Items
from signoff_core.store.session import Session
from signoff_core.wire.collections import Collection, Record
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.expressions import SavedExpression
from signoff_core.wire.forms import FormSummary, FormVersion
from signoff_core.wire.queues import Queue
from signoff_core.wire.reviews import ReviewedKind
from signoff_core.wire.tables import TableSummary

T = TypeVar("T")


class NamedRepository(Generic[T]):
    """Records that definitions refer to by name. Each change gets an audit entry."""

    def __init__(self, noun: str, kind: type[T]) -> None:
        self.noun = noun
        self.items = Items(kind, f"shelf|{noun}", "{0}")

    def get(self, session: Session, name: str) -> T | None:
        return self.items.get(session, name) if 0 < len(name) <= limits.ID_CHARACTERS else None

    def find(self, session: Session, name: str) -> T:
        found = self.get(session, name)
        if found is None:
            raise self.missing(name)
        return found

    def missing(self, name: str) -> NotFound:
        return NotFound(msg("common.no_such", kind=self.noun, name=name[: limits.ID_CHARACTERS]))

    def page(self, session: Session, query: PageQuery) -> Page[T]:
        return page_of_span(session, self.items.span(), query, as_stored)

    def add(self, call: Call, name: str, record: T) -> T:
        if self.get(call.session, name) is not None:
            raise StateConflict(msg("library.name_taken", kind=self.noun, name=name), field="name")
        return self.change(call, name, record, "create")

    def change(self, call: Call, name: str, record: T, action: str = "update", **detail: Json) -> T:
        before = self.items.get(call.session, name)
        detail = detail or audit.difference(_plain_fields(before) if before else None, _plain_fields(record))
        self.items.save(call.session, record, name)
        audit.record(call, self.noun, action, f"{self.noun}/{name}", **detail)
        return record

    def remove(self, call: Call, name: str) -> None:
        self.find(call.session, name)
        self.items.delete(call.session, name, guarded=True)
        audit.record(call, self.noun, "delete", f"{self.noun}/{name}")


def _plain_fields(record: object) -> JsonObject:
    """Return what an audit entry shows of a record, which leaves out its lists, its times and its tag."""
    fields: JsonObject = exact.to_json(record)
    return {
        name: value
        for name, value in fields.items()
        if not isinstance(value, list | dict) and not name.endswith("_at") and name not in ("name", "etag")
    }


class DeletedForm(Struct, frozen=True):
    """Left by a deleted form, so that a new one of that name never reuses a version number."""

    version: int


class StoredUpload(Struct, frozen=True):
    id: str
    name: str
    size: int
    user_id: str | None
    until: int
    """When it expires, unless a request holds it."""
    credential_id: str | None = None
    """The uploader, where that is not a person."""
    sha256: str = ""
    """Empty until the upload is complete."""
    holders: int = 0
    """How many requests it is attached to."""

    def belongs_to(self, caller: Caller) -> bool:
        return self.user_id == caller.user_id and self.credential_id in (None, caller.credential_id)

    def can_be_attached(self, now: int) -> bool:
        return bool(self.sha256) and (self.holders > 0 or now < self.until)


class TableHead(Struct, frozen=True):
    latest: TableSummary
    schedule: tuple[tuple[int, int], ...]
    """When each version takes effect, with its number."""
    definitions: tuple[str, ...] = ()
    """The ids of those that have published a version that uses it."""

    def version_at(self, moment: int) -> int | None:
        return max((entry for entry in self.schedule if entry[0] <= moment), default=(0, None))[1]


class StoredTotal(Struct, frozen=True):
    name: str
    rule: TotalRule
    definitions: tuple[str, ...] = ()


class StoredCalendar(Struct, frozen=True):
    name: str
    rule: CalendarRule
    definitions: tuple[str, ...] = ()


class StoredReview(Struct, frozen=True):
    kind: ReviewedKind
    ref: str
    process_id: str


class Ledger(Struct, frozen=True):
    """What is reserved under one key in one period. A rolling total has a slot for each day, and any other has one."""

    by: tuple[str, ...]
    period: str
    slots: dict[int, Number]


TABLES = NamedRepository("table", TableHead)
TABLE_SUMMARIES = Items(TableSummary, "table-versions|{0}", "{1:010d}", descending=True)
TABLE_CONTENTS = Items(TableContent, "table|{0}", "{1:010d}")
TOTALS = NamedRepository("total", StoredTotal)
LEDGERS = Items(Ledger, "total|{0}", "{1}|{2}", descending=True)
"""By the total's name, the period and a hash of the key."""
COUNTED_LATE = Items(Reservation, "counted|{0}", "{1}")
"""By the total's name and an instance's id, its part of the total, where that was worked out after its approval."""
QUEUES = NamedRepository("queue", Queue)
EXPRESSIONS = NamedRepository("expression", SavedExpression)
FORMS = NamedRepository("form", FormSummary)
FORM_VERSIONS = Items(FormVersion, "form|{0}", "{1:010d}", descending=True)
DELETED_FORMS = Items(DeletedForm, "retired-forms", "{0}")
COLLECTIONS = NamedRepository("collection", Collection)
RECORDS = Items(Record, "records|{0}", "{1}")
UPLOADS = Items(StoredUpload, "file|{0}")
CALENDARS = NamedRepository("calendar", StoredCalendar)
SHARED_RULES: dict[str, NamedRepository[Any]] = {"table": TABLES, "total": TOTALS, "calendar": CALENDARS}
"""By kind, what definitions use by name. Each record lists its `definitions`."""
REVIEWS = Items(StoredReview, "reviews", "{0}|{1}")
"""By the kind, and a definition's id or another resource's name."""
REVIEW_PROCESSES = Items(int, "review-process|{0}")
"""By a definition's id, how many resources name it as their review."""
