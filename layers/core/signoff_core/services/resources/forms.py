"""Creating, changing, deleting and reading stored forms."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.resources import library
from signoff_core.services.resources.repository import DELETED_FORMS, FORM_VERSIONS, FORMS, DeletedForm
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.forms import CreateFormRequest, Form, FormResult, FormSummary, FormVersion, UpdateFormRequest


def create(call: Call, body: CreateFormRequest) -> FormResult:
    summary, replayed = _create(call, body)
    return FormResult(_whole(call.session, summary), replayed)


@command("form.create")
def _create(call: Call, body: CreateFormRequest) -> FormSummary:
    library.check(body.schema)
    form = library.with_schema(call.session, body.name, body.schema)
    return FORMS.add(call, body.name, replace(form, title=body.title or body.name, description=body.description))


def update(call: Call, name: str, body: UpdateFormRequest) -> Form:
    return _whole(call.session, _update(call, name, body).result)


@command("form.update", "{name}")
def _update(call: Call, name: str, body: UpdateFormRequest) -> FormSummary:
    before = form = FORMS.find(call.session, name)
    require_match(call, before)
    if body.schema is not UNSET:
        library.check(body.schema)
        form = library.with_schema(call.session, name, body.schema)
    description = form.description if body.description is UNSET else body.description
    form = replace(form, title=body.title or form.title, description=description)
    return form if form == before else FORMS.change(call, name, replace(form, updated_at=to_datetime(call.session.now)))


@command("form.delete", "{name}")
def delete(call: Call, name: str) -> bool:
    """Published versions keep their frozen copies."""
    form = FORMS.find(call.session, name)
    require_match(call, form)
    if form.collections:
        raise StateConflict(msg("library.form_in_use", name=name, collection=form.collections[0]))
    FORMS.remove(call, name)
    DELETED_FORMS.put(call.session, DeletedForm(form.version), name)
    return True


def get(session: Session, name: str) -> Form:
    return _whole(session, FORMS.find(session, name))


def version(session: Session, name: str, number: str) -> FormVersion:
    if not number.isdecimal():
        raise NotFound(msg("library.no_form_version", name=name, number=number))
    return library.version(session, name, int(number))


def versions(session: Session, name: str, query: PageQuery) -> Page[FormVersion]:
    FORMS.find(session, name)
    return page_of_span(session, FORM_VERSIONS.span(name), query, as_stored)


def _whole(session: Session, form: FormSummary) -> Form:
    return Form(**asdict(form), schema=library.version_of(session, form).schema)
