"""The designer's commands: from a first draft to deletion."""

from collections.abc import Callable
from itertools import count

from msgspec import UNSET
from msgspec.structs import asdict, replace

from signoff_core.model import limits
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.specification import normalise_specification
from signoff_core.services import categories
from signoff_core.services.call import Call
from signoff_core.services.definitions import (
    access,
    catalog,
    changes,
    designs,
    drafts,
    lookup,
    publishing,
    review,
    versions,
)
from signoff_core.services.definitions.records import Definition, Draft, draft_slot
from signoff_core.services.forms import library
from signoff_core.services.preconditions import require_match
from signoff_core.services.receipts import once
from signoff_core.store.session import Session
from signoff_core.wire.definitions import VersionSummary
from signoff_core.wire.designer import (
    CopyDesignRequest,
    CreateDesignRequest,
    Design,
    PublishedDesign,
    SaveDesignRequest,
)


def create(call: Call, body: CreateDesignRequest) -> Design:
    call.caller.require(Permission.DEFINITIONS_PUBLISH)

    def work() -> str:
        definition = _described(call.session, changes.new(call, body.code, body.name), body)
        changes.log(call, "create", definition)
        return drafts.open_with(call.session, definition, designs.edited(drafts.blank(), body)).id

    return _view(call, once(call, "design.create", "", str, work).result)


def copy(call: Call, ref: str, body: CopyDesignRequest) -> Design:
    """Versions stay behind, and so do all grants but those of START."""
    call.caller.require(Permission.DEFINITIONS_PUBLISH)
    source = versions.in_scope(call, access.readable(call, ref))

    def work() -> str:
        session = call.session
        key = body.code or _free_key(session, source.key)
        title = body.name or f"{source.title[:249]} (copy)"
        new = changes.new(call, key, title, source.description, source.category)
        definition = changes.with_starters_of(source, new)
        changes.log(call, "copy", definition, source=source.id)
        return drafts.open_with(session, definition, drafts.working(session, source)).id

    return _view(call, once(call, "design.copy", source.id, str, work).result)


def save(call: Call, ref: str, body: SaveDesignRequest) -> Design:
    def work(definition: Definition) -> None:
        draft = designs.edited(_open_draft(call.session, definition), body)
        saved = drafts.overwrite(call.session, _described(call.session, definition, body), draft)
        changes.log(call, "save", saved, edition=saved.edition)

    return _view(call, _command(call, ref, "save", access.require_design, work))


def publish(call: Call, ref: str, reason: str) -> PublishedDesign:
    session = call.session

    def work(definition: Definition) -> None:
        draft = _open_draft(session, definition)
        document = normalise_specification(drafts.completed(draft.document))
        found = review.examine(call, document, definition, draft.forms)
        publishing.add(call, definition, _next_name(session, definition), document, found, reason, closes_draft=True)
        for name in found.frozen.forms.keys() & draft.forms.keys():
            library.adopt(call, name, draft.forms[name])

    design = _view(call, _command(call, ref, "publish", access.require_design, work))
    warnings = catalog.read(session, design.id, design.latest_version or "").warnings
    return PublishedDesign(**asdict(design), warnings=list(warnings))


def reopen(call: Call, ref: str, version: str | None) -> Design:
    def work(definition: Definition) -> None:
        name = version or definition.latest_version
        if definition.has_draft and version:
            raise StateConflict(msg("definition.draft_open"))
        if name and not definition.has_draft:
            drafts.open_with(call.session, definition, Draft(versions.usable(call, definition.id, name).document))
            changes.log(call, "reopen", definition, version=name)

    return _view(call, _command(call, ref, "reopen", access.require_design, work))


def discard(call: Call, ref: str) -> Design:
    def work(definition: Definition) -> None:
        if definition.latest_version is None:
            raise StateConflict(msg("definition.never_published"))
        if definition.has_draft:
            form = drafts.input_form(catalog.read(call.session, definition.id, definition.latest_version).document)
            call.session.delete(draft_slot(definition.id))
            changes.log(call, "discard", changes.write(call.session, replace(definition, has_draft=False, form=form)))

    return _view(call, _command(call, ref, "discard", access.require_design, work))


def set_disabled(call: Call, ref: str, disabled: bool) -> Design:
    action = "disable" if disabled else "enable"

    def work(definition: Definition) -> None:
        if definition.disabled != disabled:
            changes.log(call, action, changes.write(call.session, replace(definition, disabled=disabled)))

    return _view(call, _command(call, ref, action, access.require_manage, work))


def delete(call: Call, ref: str) -> None:
    def work(definition: Definition) -> None:
        changes.remove(call.session, definition)
        changes.log(call, "delete", definition)

    _command(call, ref, "delete", access.require_manage, work)


def _command(
    call: Call, ref: str, action: str, require: Callable[[Call, Definition], None], work: Callable[[Definition], None]
) -> str:
    """Run one change on fresh state, under the caller's rights and If-Match. Gives the definition's id."""
    first = access.changeable(call, ref)
    require(call, first)
    versions.in_scope(call, first)

    def attempt() -> bool:
        definition = changes.current(call.session, first.id)
        require(call, definition)
        require_match(call, designs.etag(definition))
        work(changes.by_caller(call, definition))
        return True

    once(call, f"design.{action}", first.id, bool, attempt)
    return first.id


def _view(call: Call, definition_id: str) -> Design:
    return designs.view(call, changes.current(call.session, definition_id))


def _open_draft(session: Session, definition: Definition) -> Draft:
    if definition.disabled:
        raise StateConflict(msg("definition.disabled"))
    if not definition.drafting:
        raise StateConflict(msg("definition.published"))
    return drafts.working(session, definition)


def _described(session: Session, definition: Definition, body: SaveDesignRequest) -> Definition:
    if body.description is not UNSET:
        definition = replace(definition, description=body.description or "")
    if body.category is not UNSET and body.category != definition.category:
        definition = replace(definition, category=categories.chosen(session, body.category))
    return replace(definition, title=body.name or definition.title)


def _next_name(session: Session, definition: Definition) -> str:
    used = {row.record.version for row in session.walk(publishing.summaries_of(definition.id), VersionSummary)}
    return next(name for name in map(str, count(1)) if name not in used)


def _free_key(session: Session, key: str) -> str:
    taken = {definition.key for definition in lookup.live(session)}
    suffixes = ("-copy" if number == 1 else f"-copy-{number}" for number in count(1))
    keys = (key[: limits.ID_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in keys if candidate not in taken)
