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
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import (
    access,
    catalog,
    categories,
    changes,
    designs,
    drafts,
    lookup,
    publishing,
    review,
    versions,
)
from signoff_core.services.definitions.repository import DRAFTS, VERSION_SUMMARIES, Definition, Draft
from signoff_core.services.resources import control
from signoff_core.store.session import Session
from signoff_core.wire.designer import (
    CopyDesignRequest,
    CreateDesignRequest,
    Design,
    PublishDesignRequest,
    PublishedDesign,
    SaveDesignRequest,
)

Require = Callable[[Call, Definition], None]


def create(call: Call, body: CreateDesignRequest) -> Design:
    call.caller.require(Permission.DEFINITIONS_PUBLISH)
    return _view(call, _create(call, body).result)


@command("design.create")
def _create(call: Call, body: CreateDesignRequest) -> str:
    definition = _described(call.session, changes.new(call, body.code, body.name), body)
    changes.log(call, "create", definition)
    return drafts.open_with(call.session, definition, designs.edited(drafts.blank(), body)).id


def copy(call: Call, ref: str, body: CopyDesignRequest) -> Design:
    """The copy has none of the source's versions, and of its grants only those of START."""
    call.caller.require(Permission.DEFINITIONS_PUBLISH)
    return _view(call, _copy(call, versions.in_scope(call, access.readable(call, ref)), body).result)


@command("design.copy", "{source.id}")
def _copy(call: Call, source: Definition, body: CopyDesignRequest) -> str:
    key = body.code or _free_key(call.session, source.key)
    new = changes.new(call, key, body.name or f"{source.title[:249]} (copy)", source.description, source.category)
    definition = changes.with_starters_of(source, new)
    changes.log(call, "copy", definition, source=source.id)
    return drafts.open_with(call.session, definition, drafts.working(call.session, source)).id


def save(call: Call, ref: str, body: SaveDesignRequest) -> Design:
    def work(definition: Definition) -> None:
        draft = designs.edited(_open_draft(call.session, definition), body)
        saved = drafts.overwrite(call.session, _described(call.session, definition, body), draft)
        described = (
            {name: getattr(each, name) for name in ("title", "description", "category")} for each in (definition, saved)
        )
        changes.log(call, "save", saved, edition=saved.edition, **audit.difference(*described))

    return _view(call, _change(call, ref, "save", access.require_design, work))


def publish(call: Call, ref: str, body: PublishDesignRequest) -> PublishedDesign:
    session = call.session

    def work(definition: Definition) -> None:
        draft = _open_draft(session, definition)
        document = normalise_specification(drafts.completed(draft.document))
        found = review.examine(call, document, definition, draft.forms)
        stated = publishing.Publication(next_name(session, definition), document, draft.forms)
        publishing.add(call, definition, stated, found, body.reason, body.confirm)

    design = _view(call, _change(call, ref, "publish", access.require_design, work))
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

    return _view(call, _change(call, ref, "reopen", access.require_design, work))


def discard(call: Call, ref: str) -> Design:
    def work(definition: Definition) -> None:
        if definition.latest_version is None:
            raise StateConflict(msg("definition.never_published"))
        if definition.has_draft:
            form = drafts.input_form(catalog.read(call.session, definition.id, definition.latest_version).document)
            DRAFTS.delete(call.session, definition.id)
            changes.log(call, "discard", changes.write(call.session, replace(definition, has_draft=False, form=form)))

    return _view(call, _change(call, ref, "discard", access.require_design, work))


def set_disabled(call: Call, ref: str, disabled: bool) -> Design:
    action = "disable" if disabled else "enable"

    def work(definition: Definition) -> None:
        if definition.disabled != disabled:
            changes.log(call, action, changes.write(call.session, replace(definition, disabled=disabled)))

    return _view(call, _change(call, ref, action, access.require_manage, work))


def delete(call: Call, ref: str) -> None:
    def work(definition: Definition) -> None:
        # Otherwise it could be made anew under the same key, with no review.
        if control.process_of(call.session, "definition", definition.id):
            raise StateConflict(msg("review.no_delete", process=definition))
        changes.remove(call.session, definition)
        changes.log(call, "delete", definition)

    _change(call, ref, "delete", access.require_manage, work)


def _change(call: Call, ref: str, action: str, require: Require, work: Callable[[Definition], None]) -> str:
    """Run one change under the caller's rights, and return the definition's id."""
    definition = access.changeable(call, ref)
    require(call, definition)
    versions.in_scope(call, definition)
    _commit_change(call, definition.id, action, require, work)
    return definition.id


@command("design.{action}", "{definition_id}")
def _commit_change(
    call: Call, definition_id: str, action: str, require: Require, work: Callable[[Definition], None]
) -> bool:
    definition = changes.current(call.session, definition_id)
    require(call, definition)
    require_match(call, designs.etag(definition))
    work(changes.by_caller(call, definition))
    return True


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


def next_name(session: Session, definition: Definition) -> str:
    used = {each.version for each in VERSION_SUMMARIES.span(definition.id).records(session)}
    return next(name for name in map(str, count(1)) if name not in used)


def _free_key(session: Session, key: str) -> str:
    taken = {definition.key for definition in lookup.live(session)}
    suffixes = ("-copy" if number == 1 else f"-copy-{number}" for number in count(1))
    keys = (key[: limits.ID_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in keys if candidate not in taken)
