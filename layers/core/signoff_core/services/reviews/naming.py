"""Naming, changing and removing a resource's review."""

from signoff_core.model.people import Permission
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import access, lookup
from signoff_core.services.resources import control
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import (
    REVIEW_PROCESSES,
    REVIEWS,
    SHARED_RULES,
    StoredReview,
)
from signoff_core.services.reviews import describing, requests
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.reviews import NamedReview, ReviewedKind


def page(session: Session, query: PageQuery) -> Page[NamedReview]:
    return page_of_span(session, REVIEWS.span(), query, lambda stored: _view(session, stored.kind, stored.ref))


def get(call: Call, kind: ReviewedKind, name: str) -> NamedReview:
    if kind == "definition":
        return _view(call.session, kind, access.readable(call, name).id)
    access.require_browsing(call)
    return _view(call.session, kind, _existing(call.session, kind, name))


def _view(session: Session, kind: ReviewedKind, ref: str) -> NamedReview:
    stored = REVIEWS.get(session, kind, ref)
    process = describing.name_of(session, "definition", stored.process_id) if stored else None
    return NamedReview(kind, describing.name_of(session, kind, ref), process)


def set_review(call: Call, kind: ReviewedKind, name: str, process: str | None) -> NamedReview:
    ref = _managed(call, kind, name)
    return _set(call, kind, ref, process).result


def _managed(call: Call, kind: ReviewedKind, name: str) -> str:
    if kind == "definition":
        definition = access.changeable(call, name)
        access.require_manage(call, definition)
        return definition.id
    call.caller.require(Permission.DEFINITIONS_PUBLISH)
    return _existing(call.session, kind, name)


def _existing(session: Session, kind: ReviewedKind, name: str) -> str:
    SHARED_RULES[kind].find(session, name)
    return name


@command("review.set", "{kind}/{ref}")
def _set(call: Call, kind: ReviewedKind, ref: str, process: str | None) -> NamedReview:
    session, name = call.session, describing.name_of(call.session, kind, ref)
    require_match(call, _view(session, kind, ref))
    reviewer, before = lookup.find(session, process) if process else None, REVIEWS.get(session, kind, ref)
    if reviewer and not (before and before.process_id == reviewer.id):
        sample = Proposal(kind, ref, "content", None, None)
        requests.require_workable(call, reviewer, requests.latest(session, reviewer), sample, name)
    write(call, kind, ref, reviewer.id if reviewer else None)
    return NamedReview(kind, name, reviewer.key if reviewer else None)


def write(call: Call, kind: ReviewedKind, ref: str, process_id: str | None) -> None:
    session, stored = call.session, REVIEWS.get(call.session, kind, ref)
    before = stored.process_id if stored else None
    if before == process_id:
        return
    control.require_review(call, Proposal(kind, ref, "review", before, process_id))
    if process_id:
        REVIEWS.save(session, StoredReview(kind, ref, lookup.find(session, process_id).id), kind, ref)
    else:
        REVIEWS.delete(session, kind, ref, guarded=True)
    for each, step in ((before, -1), (process_id, 1)):
        if each:
            REVIEW_PROCESSES.save(session, (REVIEW_PROCESSES.get(session, each) or 0) + step, each)
    names = ({"review": each and describing.name_of(session, "definition", each)} for each in (before, process_id))
    detail = audit.difference(*names)
    audit.record(call, kind, "review", f"{kind}/{ref}", name=describing.name_of(session, kind, ref), **detail)
