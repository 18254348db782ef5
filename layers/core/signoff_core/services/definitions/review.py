"""The publish checks, together with those that need the store."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from signoff_core.checks import References, check_specification, references
from signoff_core.checks.deadlines import calendars_used
from signoff_core.checks.tables import check_names, check_totals
from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.problems import Analysis, Problem
from signoff_core.model.specification import (
    Frozen,
    FrozenChild,
    FrozenForm,
    normalise_specification,
    read_specification,
)
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, calls, drafts, handoff, people
from signoff_core.services.definitions.repository import Definition, Version
from signoff_core.services.resources import calendars, library, queues, tables
from signoff_core.services.resources.binding import schema_of
from signoff_core.services.resources.repository import (
    CALENDARS,
    COLLECTIONS,
    FORMS,
    TABLES,
    TOTALS,
    StoredCalendar,
    StoredTotal,
    TableHead,
)
from signoff_core.store.session import Session
from signoff_core.wire.definitions import ValidateRequest, Validation

UNKNOWN_QUEUE = "UNKNOWN_QUEUE"
_MOST_LISTED = 1000


@dataclass
class Review:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    analysis: Analysis | None = None
    """None when there are problems."""
    frozen: Frozen = field(default_factory=Frozen)
    children: list[Version] = field(default_factory=list)
    tables: dict[str, TableHead] = field(default_factory=dict)
    totals: dict[str, StoredTotal] = field(default_factory=dict)
    calendars: dict[str, StoredCalendar] = field(default_factory=dict)


def examine(call: Call, document: JsonObject, parent: Definition | None, carried: Mapping[str, JsonObject]) -> Review:
    """`document` is normalised. A form in `carried` stands in for the stored one of its name."""
    session, review = call.session, Review()
    try:
        outline = compile_process(read_specification(document), Frozen())[0]
    except InvalidArgument as error:
        return Review([Problem.of("INVALID_SPECIFICATION", error.msg)])
    used, named = references(outline), outline.tables[: limits.TABLES_PER_PROCESS]
    review.tables = {name: head for name in named if (head := TABLES.get(session, name))}
    review.totals = {name: total for name in outline.totals if (total := TOTALS.get(session, name))}
    used_tables = [table for head in review.tables.values() for table in tables.current_and_coming(session, head)]
    children, call_problems = calls.resolve(call, parent, used.subprocesses)
    review.children = list(children.values())
    review.frozen = Frozen(
        _freeze_forms(session, used, carried, review),
        {node_id: FrozenChild(child.definition_id, child.version) for node_id, child in children.items()},
    )
    report = check_specification(with_live_form(session, document, used.collection, review), review.frozen, used_tables)
    review.problems += _shared_problems(session, report.process, review)
    data_problems, data_warnings = handoff.check(session, report.process, children)
    review.problems = _listed(report.problems, review.problems, call_problems, data_problems, _queues(call, used))
    review.warnings = _listed(report.warnings, review.warnings, data_warnings, people.unknown(session, report.process))
    review.analysis = None if review.problems else report.analysis
    return review


def validate(
    call: Call, document: JsonObject, parent: Definition | None, carried: Mapping[str, JsonObject]
) -> Validation:
    try:
        document = normalise_specification(document)
    except InvalidArgument as error:
        return Validation([Problem.of("INVALID_SPECIFICATION", error.msg)], [], None)
    review = examine(call, document, parent, carried)
    return Validation(review.problems, review.warnings, review.analysis)


def answer(call: Call, body: ValidateRequest) -> Validation:
    """What publishing would say to this caller."""
    if body.definition:
        find = access.readable if call.caller.holds(Permission.DEFINITIONS_READ) else access.designable
        parent = find(call, body.definition)
        carried = drafts.working(call.session, parent).forms if parent.has_draft else {}
        return validate(call, body.specification, parent, carried)
    access.require_browsing(call, Permission.DEFINITIONS_PUBLISH)
    return validate(call, body.specification, None, {})


def _listed(*parts: list[Problem]) -> list[Problem]:
    """Cut short where the list would pass the size of a reply."""
    found = [problem for part in parts for problem in part]
    if len(found) <= _MOST_LISTED:
        return found
    return [*found[:_MOST_LISTED], Problem.of("MORE", msg("definition.more_problems", count=len(found) - _MOST_LISTED))]


def _shared_problems(session: Session, process: Process, review: Review) -> Iterator[Problem]:
    yield from check_names(process, review.tables)
    yield from check_totals(process, {name: total.rule for name, total in review.totals.items()})
    for name, node_id in calendars_used(process).items():
        if (calendar := CALENDARS.get(session, name)) is None:
            yield Problem.of("UNKNOWN_CALENDAR", CALENDARS.missing(name).msg, node_id)
            continue
        review.calendars[name] = calendar
        if years := calendars.years_without_data(calendar.rule, session.now):
            warning = msg("calendar.no_data", name=name, years=[str(year) for year in years])
            review.warnings.append(Problem.of("CALENDAR_INCOMPLETE", warning, node_id))
    for name, head in review.tables.items():
        if head.version_at(session.now) is None:
            yield Problem.of("UNKNOWN_TABLE", msg("table.later", table=name, moment=min(head.schedule)[0]))


def _queues(call: Call, used: References) -> list[Problem]:
    return [
        Problem.of(UNKNOWN_QUEUE, msg("definition.unknown_queue", step=node_id, name=name), node_id)
        for name in queues.unusable(call, used.queues)
        for node_id in used.queues[name]
    ]


def _freeze_forms(
    session: Session, used: References, carried: Mapping[str, JsonObject], review: Review
) -> dict[str, FrozenForm]:
    FORMS.items.get_many(session, used.forms)
    forms: dict[str, FrozenForm] = {}
    size = 0
    for name, node_ids in used.forms.items():
        try:
            forms[name] = _carried(session, name, carried[name], review) if name in carried else _stored(session, name)
        except InvalidArgument as error:
            review.problems += [Problem.of(error.code, error.msg, node_id) for node_id in node_ids]
            continue
        size += len(exact.dumps(forms[name]))
        if size > drafts.FORMS_BYTES:
            message = msg("definition.forms_together", most=drafts.FORMS_BYTES)
            review.problems.append(Problem.of("FORMS_TOO_LARGE", message))
            break
    return forms


def _stored(session: Session, name: str) -> FrozenForm:
    form = library.latest(session, name)
    if form is None:
        raise InvalidArgument(msg("definition.unknown_form", name=name), code="UNKNOWN_FORM")
    return FrozenForm(name, form.version, form.schema)


def _carried(session: Session, name: str, schema: JsonObject, review: Review) -> FrozenForm:
    try:
        library.check_name(name)
        library.check(schema)
    except InvalidArgument as error:
        raise InvalidArgument(msg("definition.draft_form", name=name, fault=error.msg), code="INVALID_FORM") from None
    stored, number = FORMS.get(session, name), library.number_for(session, name, schema)
    if stored and stored.version != number:
        if stored.collections:
            message = msg("definition.form_in_use", name=name, collection=stored.collections[0])
            raise InvalidArgument(message, code="FORM_IN_USE")
        message = msg("definition.form_replaced", name=name, number=number)
        review.warnings.append(Problem.of("FORM_REPLACED", message))
    return FrozenForm(name, number, schema)


def with_live_form(session: Session, document: JsonObject, collection: str | None, review: Review) -> JsonObject:
    """Conditions over a collection's records are checked against its form as it is now."""
    if collection is None:
        return document
    if COLLECTIONS.get(session, collection) is None:
        message = msg("definition.unknown_collection", name=collection)
        review.problems.append(Problem.of("UNKNOWN_COLLECTION", message))
        return document
    return {**document, "input_type": {"kind": "OBJECT", "schema": schema_of(session, collection)}}
