"""The decision tables, totals and calendars that travel with a definition."""

from collections.abc import Iterable, Iterator, Mapping

import msgspec

from signoff_core.checks.deadlines import calendars_used
from signoff_core.model import decoding, exact
from signoff_core.model.calendars import CalendarRule
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.problems import Problem
from signoff_core.model.specification import Frozen, read_specification
from signoff_core.model.totals import TotalRule
from signoff_core.packages.errors import Fault
from signoff_core.process.compiler import compile_process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import drafts, tables, totals
from signoff_core.services.resources import calendars
from signoff_core.services.resources.repository import CALENDARS, TABLES, TOTALS
from signoff_core.services.resources.tables import load
from signoff_core.store.session import Session
from signoff_core.wire.names import check_key
from signoff_core.wire.tables import SaveTableRequest


def used_by(session: Session, document: JsonObject) -> dict[str, JsonObject]:
    try:
        process = compile_process(read_specification(drafts.completed(document)), Frozen())[0]
    except InvalidArgument:
        return {}
    shared: dict[str, JsonObject] = exact.to_json(
        _stored(session, process.tables, process.totals, calendars_used(process))
    )
    return shared


def differing(session: Session, shared: Mapping[str, JsonObject]) -> Iterator[Problem]:
    """Yield a warning for each table, total or calendar that exists here and differs from the package's."""
    here = _stored(session, *(shared.get(kind, {}) for kind in ("tables", "totals", "calendars")))
    for kind, named in here.items():
        for name, content in named.items():
            if not _is_same(content, shared[kind][name]):
                yield Problem.of("RULES_DIFFER", msg("package.rules_differ", kind=kind.removesuffix("s"), name=name))


def _is_same(stored: msgspec.Struct, stated: Json) -> bool:
    try:
        return exact.convert(stated, type(stored)) == stored
    except msgspec.ValidationError:
        return False


def _stored(
    session: Session, table_names: Iterable[str], total_names: Iterable[str], calendar_names: Iterable[str]
) -> dict[str, Mapping[str, msgspec.Struct]]:
    heads = {name: head for name in table_names if (head := TABLES.get(session, name))}
    contents = {name: load(session, name, head.version_at(session.now) or 1).content for name, head in heads.items()}
    rules = {name: total.rule for name in total_names if (total := TOTALS.get(session, name))}
    working = {name: found.rule for name in calendar_names if (found := CALENDARS.get(session, name))}
    return {"tables": contents, "totals": rules, "calendars": working}


def create_missing(call: Call, shared: Mapping[str, JsonObject]) -> None:
    """One that exists is left alone, since it holds this company's rules and other processes may use it."""
    try:
        for name, rule in shared.get("calendars", {}).items():
            if CALENDARS.get(call.session, name) is None:
                call.caller.require(Permission.DEFINITIONS_PUBLISH)
                calendars.add(call, name, exact.convert(rule, CalendarRule))
        for name, content in shared.get("tables", {}).items():
            if TABLES.get(call.session, name) is None:
                call.caller.require(Permission.DEFINITIONS_PUBLISH)
                check_key(name)
                tables.add(call, name, exact.convert(content, SaveTableRequest))
        for name, rule in shared.get("totals", {}).items():
            if TOTALS.get(call.session, name) is None:
                call.caller.require(Permission.DEFINITIONS_PUBLISH)
                totals.add(call, name, exact.convert(rule, TotalRule))
    except msgspec.ValidationError as error:
        raise Fault.WORKFLOW_INVALID.error(decoding.explain(error)[0]) from None
    except InvalidArgument as error:
        raise Fault.WORKFLOW_INVALID.error(error.msg) from None
