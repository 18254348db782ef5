"""Decision tables, running totals and working calendars."""

from signoff_core.http import Api
from signoff_core.model.calendars import CalendarRule
from signoff_core.model.people import Permission
from signoff_core.model.tables import TableContent
from signoff_core.model.totals import TotalRule
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, table_files, tables, totals
from signoff_core.services.resources import calendars
from signoff_core.services.reviews import opening
from signoff_core.wire.calendars import CalendarView
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.tables import (
    DecisionTable,
    SaveTableRequest,
    TableCheck,
    TableFile,
    TableFileQuery,
    TableSummary,
    Total,
    TotalSum,
)

PUBLISH = Permission.DEFINITIONS_PUBLISH
READERS = (PUBLISH, Permission.INSTANCES_READ, Permission.INSTANCES_MANAGE)

handler = api = Api()


@api.get("/v1/tables", shared=True)
def list_tables(call: Call, query: PageQuery) -> Page[TableSummary]:
    """The newest version of each decision table, without its rows."""
    access.require_browsing(call, *READERS)
    return tables.page(call.session, query)


@api.put("/v1/tables/{name}", needs=PUBLISH, conditional=True, on_review=opening.open_review)
def save_table(call: Call, name: str, body: SaveTableRequest) -> DecisionTable:
    """Add an immutable version. Gaps, overlaps and changes that would break a published definition are refused."""
    return tables.save(call, name, body)


@api.get("/v1/tables/{name}", shared=True)
def get_table(call: Call, name: str) -> DecisionTable:
    """The newest version, which may not be in effect yet."""
    access.require_browsing(call, *READERS)
    return tables.get(call.session, name)


@api.get("/v1/tables/{name}/versions", shared=True)
def list_table_versions(call: Call, name: str, query: PageQuery) -> Page[TableSummary]:
    """A table's versions, newest first."""
    access.require_browsing(call, *READERS)
    return tables.versions(call.session, name, query)


@api.get("/v1/tables/{name}/versions/{version}", shared=True)
def get_table_version(call: Call, name: str, version: str) -> DecisionTable:
    """One version of a table."""
    access.require_browsing(call, *READERS)
    return tables.get(call.session, name, version)


@api.post("/v1/tables/{name}/check", needs=PUBLISH, changes=False)
def check_table(call: Call, name: str, body: SaveTableRequest) -> TableCheck:
    """What saving would refuse. Stores nothing."""
    return tables.check(call.session, name, body)


@api.post("/v1/tables/{name}/read", needs=PUBLISH, changes=False)
def read_table_file(call: Call, name: str, body: TableFile) -> TableContent:
    """The table in a CSV, XLSX or DMN file, ready to be saved. Stores nothing."""
    return table_files.read(call.session, name, body)


@api.get("/v1/tables/{name}/file", shared=True)
def get_table_file(call: Call, name: str, query: TableFileQuery) -> TableFile:
    """The newest version as a CSV or XLSX file, in base64."""
    access.require_browsing(call, *READERS)
    return table_files.write(call.session, name, query.format)


@api.get("/v1/totals", shared=True)
def list_totals(call: Call, query: PageQuery) -> Page[Total]:
    """The running totals, without their sums."""
    access.require_browsing(call, *READERS)
    return totals.page(call.session, query)


@api.put("/v1/totals/{name}", needs=PUBLISH, conditional=True, on_review=opening.open_review)
def save_total(call: Call, name: str, body: TotalRule) -> Total:
    """Create a total. It can change only until a published definition uses it."""
    return totals.save(call, name, body).result


@api.get("/v1/totals/{name}", shared=True)
def get_total(call: Call, name: str) -> Total:
    """A total's key and period."""
    access.require_browsing(call, *READERS)
    return totals.get(call.session, name)


@api.get("/v1/totals/{name}/sums", shared=True)
def list_total_sums(call: Call, name: str, query: PageQuery) -> Page[TotalSum]:
    """The sum for each key, with the latest period first."""
    access.require_browsing(call, *READERS)
    return totals.sums(call, name, query)


@api.get("/v1/calendars", shared=True)
def list_calendars(call: Call, query: PageQuery) -> Page[CalendarView]:
    """The working calendars."""
    access.require_browsing(call, *READERS)
    return calendars.page(call.session, query)


@api.put("/v1/calendars/{name}", needs=PUBLISH, conditional=True, on_review=opening.open_review)
def save_calendar(call: Call, name: str, body: CalendarRule) -> CalendarView:
    """Create or replace a calendar. Deadlines that are already set keep their time."""
    return calendars.save(call, name, body).result


@api.get("/v1/calendars/{name}", shared=True)
def get_calendar(call: Call, name: str) -> CalendarView:
    """A calendar, and the coming years for which it has no holidays."""
    access.require_browsing(call, *READERS)
    return calendars.get(call.session, name)
