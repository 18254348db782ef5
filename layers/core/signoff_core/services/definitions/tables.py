"""Decision tables. A change takes effect with no publish, so it is checked against the versions that use the table."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from signoff_core.checks import check_specification
from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.tables import TableContent
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.process.tables import coverage
from signoff_core.process.tables.table import Table
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import catalog, lookup, review
from signoff_core.services.definitions.repository import VERSION_SUMMARIES
from signoff_core.services.resources import control, tables
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import TABLE_CONTENTS, TABLE_SUMMARIES, TABLES, TableHead
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.names import check_key
from signoff_core.wire.tables import DecisionTable, SaveTableRequest, TableCheck, TableSummary


def save(call: Call, name: str, body: SaveTableRequest) -> DecisionTable:
    check_key(name)
    return get(call.session, name, str(_save(call, name, body).result))


@command("table.save", "{name}")
def _save(call: Call, name: str, body: SaveTableRequest) -> int:
    return add(call, name, body)


def add(call: Call, name: str, body: SaveTableRequest) -> int:
    """Queue a new version, and return its number."""
    session, head = call.session, TABLES.get(call.session, name)
    require_match(call, head.latest if head else '"0"')
    table = checked(name, body)
    if head and (broken := list(_broken_by(session, head, table))):
        raise InvalidArgument(msg("table.refused", first=broken[0].msg), problems=broken)
    version = head.latest.version + 1 if head else 1
    control.require_review(call, Proposal("table", name, "content", version - 1, exact.to_json(body), body.reason))
    effective = max(to_ms(body.effective_from) if body.effective_from else 0, session.now)
    summary = TableSummary(
        name,
        version,
        to_datetime(effective),
        body.reason,
        to_datetime(session.now),
        call.caller.user_id,
        etag=f'"{version}"',
    )
    head = head or TableHead(summary, ())
    TABLE_CONTENTS.create(session, table.content, name, version)
    TABLE_SUMMARIES.create(session, summary, name, version)
    changed = replace(head, latest=summary, schedule=(*head.schedule, (effective, version)))
    TABLES.change(call, name, changed, "update" if version > 1 else "create", version=version, reason=body.reason)
    return version


def checked(name: str, body: TableContent) -> Table:
    table = _compiled(name, body)
    if problems := coverage.problems(table):
        raise InvalidArgument(msg("table.refused", first=problems[0].msg), problems=problems)
    return table


def check(session: Session, name: str, body: SaveTableRequest) -> TableCheck:
    table, head = _compiled(name, body), TABLES.get(session, name)
    return TableCheck(coverage.problems(table) or list(_broken_by(session, head, table) if head else ()))


def get(session: Session, name: str, version: str = "") -> DecisionTable:
    """Return that version, or else the newest, which may not be in effect yet."""
    summary: TableSummary | None = TABLES.find(session, name).latest
    if version:
        summary = (
            TABLE_SUMMARIES.get(session, name, int(version)) if version.isdecimal() and len(version) < 10 else None
        )
    if summary is None:
        raise NotFound(msg("table.no_version", table=name, version=version[:20]))
    return DecisionTable(**asdict(summary), **asdict(tables.load(session, name, summary.version).content))


def page(session: Session, query: PageQuery) -> Page[TableSummary]:
    return page_of_span(session, TABLES.items.span(), query, lambda head: head.latest)


def versions(session: Session, name: str, query: PageQuery) -> Page[TableSummary]:
    TABLES.find(session, name)
    return page_of_span(session, TABLE_SUMMARIES.span(name), query, as_stored)


def _compiled(name: str, body: TableContent) -> Table:
    content = TableContent(**{field: getattr(body, field) for field in TableContent.__struct_fields__})
    if len(exact.dumps(content)) > limits.TABLE_BYTES:
        raise InvalidArgument(msg("table.too_large", most=limits.TABLE_BYTES))
    return Table(name, content)


def _broken_by(session: Session, head: TableHead, table: Table) -> Iterator[Problem]:
    """Yield what the table would break in each version that can still be started."""
    old = tables.load(session, table.name, head.latest.version)
    if table.outline() == old.outline():
        return
    for definition in (lookup.by_id(session, each) for each in head.definitions):
        if definition is None or definition.deleted:
            continue
        for summary in VERSION_SUMMARIES.span(definition.id).records(session):
            if summary.version in definition.retired:
                continue
            published = catalog.load(session, definition.id, summary.version)
            if table.name not in published.process.tables:
                continue
            collection = published.process.specification.input_type.collection or None
            document = review.with_live_form(session, published.document, collection, review.Review())
            before, after = (check_specification(document, published.frozen, [each]).problems for each in (old, table))
            for problem in (problem for problem in after if problem not in before):
                message = msg("table.breaks", process=definition, version=summary.version, fault=problem.msg)
                yield Problem.of("BREAKS_DEFINITION", message)
