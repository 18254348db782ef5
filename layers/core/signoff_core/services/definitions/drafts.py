"""Drafts, read and written inside the caller's transaction. Nothing here checks who is asking."""

from msgspec.structs import replace

from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.specification import normalise_specification
from signoff_core.ports.table import Contention
from signoff_core.services.definitions import catalog, changes
from signoff_core.services.definitions.repository import DRAFTS, Definition, Draft
from signoff_core.services.resources import library
from signoff_core.store.session import Session

# Both keep a version and its forms within one item and one transaction.
FORMS_BYTES = 128 * 1024
CARRIED_FORMS = 30

DEFAULTS: JsonObject = {"schema_version": 1, "input_type": {"kind": "OBJECT"}}
"""What publishing supplies where a draft is silent."""


def blank() -> Draft:
    return Draft({"body": {"graph": {"nodes": [], "edges": []}}})


def completed(document: JsonObject) -> JsonObject:
    return {**DEFAULTS, **document}


def working(session: Session, definition: Definition) -> Draft:
    """The open draft, else the latest version, else an empty graph. Only a draft's own forms come with it."""
    if definition.has_draft and (draft := DRAFTS.get(session, definition.id)):
        return draft
    if definition.has_draft:
        # It was published meanwhile. The caller's session keeps its stale reading, so that its commit fails.
        fresh = Session(session.runtime, session.namespace)
        newer = changes.current(fresh, definition.id)
        if newer == definition:
            raise Contention("Half of a change to the draft is visible")
        return working(fresh, newer)
    if definition.latest_version is None:
        return blank()
    return Draft(catalog.read(session, definition.id, definition.latest_version).document)


def with_forms(session: Session, definition: Definition, version: str | None = None) -> Draft:
    """That version, else the open draft, else the latest version, with the schema of every form that it uses."""
    if version is None and not definition.drafting:
        version = definition.latest_version
    if version is not None:
        stored = catalog.read(session, definition.id, version)
        return Draft(stored.document, {name: form.schema for name, form in stored.frozen.forms.items()})
    draft = working(session, definition)
    names = [name for name in form_names(draft.document) if name not in draft.forms]
    stored_forms = filter(None, (library.latest(session, name) for name in names))
    return Draft(draft.document, {**{form.name: form.schema for form in stored_forms}, **draft.forms})


def checked(draft: Draft) -> Draft:
    """The draft as it is stored. It may be in any state, but within the limits, and its graph must be a graph."""
    document = normalise_specification(draft.document)
    if not isinstance(document.get("body"), dict):
        raise InvalidArgument(msg("definition.body_not_object"))
    if len(draft.forms) > CARRIED_FORMS or len(exact.dumps(draft.forms)) > FORMS_BYTES:
        raise InvalidArgument(msg("definition.forms_too_large", count=CARRIED_FORMS, most=FORMS_BYTES))
    return Draft(document, draft.forms)


def open_with(session: Session, definition: Definition, draft: Draft) -> Definition:
    """Queue a definition from `changes.new` or `changes.current` together with its draft."""
    draft = checked(draft)
    DRAFTS.put(session, draft, definition.id)
    return changes.write(session, replace(definition, has_draft=True, form=input_form(draft.document)))


def overwrite(session: Session, definition: Definition, draft: Draft) -> Definition:
    """The same, counted as a new edition."""
    return open_with(session, replace(definition, edition=definition.edition + 1), draft)


def input_form(document: JsonObject) -> str | None:
    return _name(_at(document, "input_type", "form"))


def form_names(document: JsonObject) -> list[str]:
    return list(dict.fromkeys(holder[key] for holder, key in form_references(document)))


def form_references(document: JsonObject) -> list[tuple[JsonObject, str]]:
    """Return each object and key that names a form. They are read from the text, since a draft need not compile."""
    places = [(_at(document, "input_type"), "form"), (_at(document, "body", "output_type"), "form")]
    places += [(_at(node, "data"), "formDefinitionId") for node in _at(document, "body", "graph", "nodes") or []]
    return [(holder, key) for holder, key in places if _name(_at(holder, key))]


def _name(value: Json) -> str | None:
    return value if isinstance(value, str) and 0 < len(value) <= limits.ID_CHARACTERS else None


def _at(value: Json, *path: str) -> Json:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
