"""Writing definitions, inside the caller's transaction. Nothing here checks who is asking."""

from msgspec.structs import replace

from signoff_core.model.errors import StateConflict
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.repository import (
    DEFINITION_COUNT,
    DEFINITIONS,
    DELETED_BY_ID,
    DRAFTS,
    LIVE_BY_KEY,
    Count,
    Definition,
)
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session
from signoff_core.wire.designer import Editor
from signoff_core.wire.grants import Grant, Right

_KEPT_EDITORS = 5


def new(call: Call, key: str, title: str, description: str = "", category: str | None = None) -> Definition:
    """Take a key and a place under the limit. `write` must follow."""
    session, creator = call.session, call.caller.user_id
    call.require_unlimited()
    LIVE_BY_KEY.prefetch(session, key)
    live = _live(session)
    if lookup.by_key(session, key):
        raise StateConflict(msg("definition.key_taken", key=key), field="name")
    if live >= (most := session.runtime.config.max_definitions):
        raise StateConflict(msg("definition.too_many", most=most), code="WORKFLOW_DEFINITION_LIMIT")
    DEFINITION_COUNT.save(session, Count(live + 1))
    grants = [Grant(Right.MANAGE, f"user:{creator}")] if creator else []
    grants.append(Grant(Right.START, "everyone"))
    return Definition(new_id(), key, title, session.now, session.now, description, category, tuple(grants), changes=0)


def with_starters_of(source: Definition, copy: Definition) -> Definition:
    """A copy may be started by the same people as its source. Its other grants are its own."""
    own = [grant for grant in copy.grants if grant.right is not Right.START]
    return replace(copy, grants=(*own, *(grant for grant in source.grants if grant.right is Right.START)))


def current(session: Session, ref: str) -> Definition:
    """Read the definition from the item on which `write` is conditional, and not from its copy by key."""
    return lookup.find(session, lookup.find(session, ref).id)


def by_caller(call: Call, definition: Definition) -> Definition:
    """Name the caller as the editor of the change that `write` makes next."""
    editor = Editor(call.caller.user_id, definition.changes + 1, call.session.now)
    others = [other for other in definition.editors if other.user != editor.user]
    return replace(definition, editors=(editor, *others)[:_KEPT_EDITORS])


def write(session: Session, definition: Definition) -> Definition:
    """Queue a change to what `new` or `current` gave."""
    definition = replace(definition, updated_at=session.now, changes=definition.changes + 1)
    write_quietly(session, definition)
    return definition


def write_quietly(session: Session, definition: Definition) -> None:
    """Queue a change that an open designer or an exported package need not notice."""
    DEFINITIONS.save(session, definition, definition.id)
    copy = LIVE_BY_KEY.put if lookup.by_id(session, definition.id) else LIVE_BY_KEY.create
    copy(session, definition, definition.key)


def remove(session: Session, definition: Definition) -> None:
    DEFINITION_COUNT.save(session, Count(_live(session) - 1))
    LIVE_BY_KEY.delete(session, definition.key)
    DRAFTS.delete(session, definition.id)
    if definition.latest_version is None:
        DEFINITIONS.delete(session, definition.id, guarded=True)
        return
    hidden = replace(definition, deleted=True, has_draft=False, updated_at=session.now)
    DEFINITIONS.save(session, hidden, definition.id)
    DELETED_BY_ID.put(session, hidden, definition.id)


def log(call: Call, action: str, definition: Definition, **detail: Json) -> None:
    audit.record(
        call, "definition", action, f"definition/{definition.id}", key=definition.key, name=definition.title, **detail
    )


def _live(session: Session) -> int:
    return (DEFINITION_COUNT.get(session) or Count()).live
