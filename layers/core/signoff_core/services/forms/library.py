"""Reading and adding form versions. Nothing here checks who is asking."""

import re

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model import exact, schemas
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.ports.table import Contention, Range
from signoff_core.services.call import Call
from signoff_core.services.definitions.shelf import Shelf
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.forms import FormSummary, FormVersion
from signoff_core.wire.patterns import KEY_PATTERN

FORM_BYTES = 64 * 1024

FORMS = Shelf("form", FormSummary)


class Retired(Struct, frozen=True):
    """Left by a deleted form, so that a new one of that name never reuses a version number."""

    version: int


def retired_slot(name: str) -> Slot[Retired]:
    return Slot("retired-forms", name, Retired)


def versions_of(name: str) -> Range:
    return Range(f"form|{name}", descending=True)


def latest(session: Session, name: str) -> FormVersion | None:
    form = FORMS.get(session, name)
    return version_of(session, form) if form else None


def version_of(session: Session, form: FormSummary) -> FormVersion:
    found = session.get(_version_slot(form.name, form.version))
    if found is None:
        raise Contention("Half of a change to the form is visible")
    return found


def version(session: Session, name: str, number: int) -> FormVersion:
    found = session.get(_version_slot(name, number))
    if found is None:
        raise NotFound(msg("library.no_form_version", name=name, number=number))
    return found


def check_name(name: str) -> None:
    if not re.search(KEY_PATTERN, name):
        raise InvalidArgument(msg("library.form_name"), field="name")


def check(schema: JsonObject) -> None:
    if len(exact.dumps(schema)) > FORM_BYTES:
        raise InvalidArgument(msg("library.form_too_large", most=FORM_BYTES))
    schemas.check_schema(schema)
    if schemas.resolve(schema, schema).get("type", "object") not in ("object", ["object"]):
        raise InvalidArgument(msg("library.form_not_object"))


def number_for(session: Session, name: str, schema: JsonObject) -> int:
    """The latest version if it has this schema, else the next."""
    if current := latest(session, name):
        return current.version + (exact.canonical(current.schema) != exact.canonical(schema))
    retired = session.get(retired_slot(name))
    return retired.version + 1 if retired else 1


def with_schema(session: Session, name: str, schema: JsonObject) -> FormSummary:
    """The form, new or not, with a checked schema as its latest version. The version is queued; the form is not."""
    now, number = to_datetime(session.now), number_for(session, name, schema)
    form = FORMS.get(session, name) or FormSummary(name, name, "", 0, [], now, now)
    if number == form.version:
        return form
    session.create(_version_slot(name, number), FormVersion(name, number, schema, now))
    return replace(form, version=number, updated_at=now)


def adopt(call: Call, name: str, schema: JsonObject) -> None:
    """Store a form that came inside a draft."""
    before, form = FORMS.get(call.session, name), with_schema(call.session, name, schema)
    if form != before:
        FORMS.change(call, name, form, "update" if before else "create")


def _version_slot(name: str, number: int) -> Slot[FormVersion]:
    return Slot(versions_of(name).pk, f"{number:010d}", FormVersion)
