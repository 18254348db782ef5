"""Reading and adding form versions. Nothing here checks who is asking."""

import re

from msgspec.structs import replace

from signoff_core.model import exact, schemas
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.ports.table import Contention
from signoff_core.services.common.call import Call
from signoff_core.services.resources.repository import DELETED_FORMS, FORM_VERSIONS, FORMS
from signoff_core.store.session import Session
from signoff_core.wire.forms import FormSummary, FormVersion
from signoff_core.wire.patterns import KEY_PATTERN

FORM_BYTES = 64 * 1024


def latest(session: Session, name: str) -> FormVersion | None:
    form = FORMS.get(session, name)
    return version_of(session, form) if form else None


def version_of(session: Session, form: FormSummary) -> FormVersion:
    found = FORM_VERSIONS.get(session, form.name, form.version)
    if found is None:
        raise Contention("Half of a change to the form is visible")
    return found


def version(session: Session, name: str, number: int) -> FormVersion:
    found = FORM_VERSIONS.get(session, name, number)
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
    """Return the latest version's number if that version has this schema, and otherwise the next number."""
    if current := latest(session, name):
        return current.version + (exact.canonical(current.schema) != exact.canonical(schema))
    deleted = DELETED_FORMS.get(session, name)
    return deleted.version + 1 if deleted else 1


def with_schema(session: Session, name: str, schema: JsonObject) -> FormSummary:
    """Queue a checked schema as the form's latest version, and return the form, which the caller must save."""
    now, number = to_datetime(session.now), number_for(session, name, schema)
    form = FORMS.get(session, name) or FormSummary(name, name, "", 0, [], now, now)
    if number == form.version:
        return form
    FORM_VERSIONS.create(session, FormVersion(name, number, schema, now), name, number)
    return replace(form, version=number, updated_at=now)


def adopt(call: Call, name: str, schema: JsonObject) -> None:
    """Store a form that came inside a draft."""
    before, form = FORMS.get(call.session, name), with_schema(call.session, name, schema)
    if form != before:
        FORMS.change(call, name, form, "update" if before else "create")
