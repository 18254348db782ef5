"""The routes' work on stored forms."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.call import Call
from signoff_core.services.definitions.shelf import large_page
from signoff_core.services.forms import library
from signoff_core.services.forms.library import FORMS
from signoff_core.services.preconditions import require_match
from signoff_core.services.receipts import once
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.forms import CreateFormRequest, Form, FormResult, FormSummary, FormVersion, UpdateFormRequest


def create(call: Call, body: CreateFormRequest) -> FormResult:
    def work() -> FormSummary:
        library.check(body.schema)
        form = library.with_schema(call.session, body.name, body.schema)
        return FORMS.add(call, body.name, replace(form, title=body.title or body.name, description=body.description))

    summary, replayed = once(call, "form.create", "", FormSummary, work)
    return FormResult(_whole(call.session, summary), replayed)


def update(call: Call, name: str, body: UpdateFormRequest) -> Form:
    session = call.session

    def work() -> FormSummary:
        before = form = FORMS.find(session, name)
        require_match(call, before)
        if body.schema is not UNSET:
            library.check(body.schema)
            form = library.with_schema(session, name, body.schema)
        description = form.description if body.description is UNSET else body.description
        form = replace(form, title=body.title or form.title, description=description)
        return form if form == before else FORMS.change(call, name, replace(form, updated_at=to_datetime(session.now)))

    return _whole(session, once(call, "form.update", name, FormSummary, work).result)


def delete(call: Call, name: str) -> None:
    """Published versions keep their frozen copies."""

    def work() -> bool:
        form = FORMS.find(call.session, name)
        require_match(call, form)
        if form.collections:
            raise StateConflict(msg("library.form_in_use", name=name, collection=form.collections[0]))
        FORMS.remove(call, name)
        call.session.put(library.retired_slot(name), library.Retired(form.version))
        return True

    once(call, "form.delete", name, bool, work)


def get(session: Session, name: str) -> Form:
    return _whole(session, FORMS.find(session, name))


def version(session: Session, name: str, number: str) -> FormVersion:
    if not number.isdecimal():
        raise NotFound(msg("library.no_form_version", name=name, number=number))
    return library.version(session, name, int(number))


def versions(session: Session, name: str, query: PageQuery) -> Page[FormVersion]:
    FORMS.find(session, name)
    return large_page(session, library.versions_of(name), FormVersion, query)


def _whole(session: Session, form: FormSummary) -> Form:
    return Form(**asdict(form), schema=library.version_of(session, form).schema)
