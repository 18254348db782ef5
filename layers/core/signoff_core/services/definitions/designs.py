"""A definition as the designer sees it: a graph, and `options` for the rest of the specification."""

from typing import Literal

from msgspec import UNSET

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, drafts, registry, versions
from signoff_core.services.definitions.repository import Definition, Draft
from signoff_core.wire.designer import Design, DesignPage, DesignQuery, DesignStatus, DesignSummary, SaveDesignRequest

_BODY_OPTIONS = ("output", "output_type")


def get(call: Call, ref: str) -> Design:
    return view(call, versions.in_scope(call, access.readable(call, ref)))


def page(call: Call, query: DesignQuery) -> DesignPage:
    """Newest first."""
    found = [d for d in registry.matching(call, query.keyword, query.category) if query.status in (UNSET, status(d))]
    found.sort(key=lambda definition: -definition.created_at)
    first = (query.page - 1) * query.page_size
    return DesignPage([_summary(call, definition) for definition in found[first : first + query.page_size]], len(found))


def view(call: Call, definition: Definition) -> Design:
    draft = drafts.working(call.session, definition)
    graph, options = _split(draft.document)
    summary = _summary(call, definition)
    fields = {name: getattr(summary, name) for name in summary.__struct_fields__}
    return Design(
        **fields,
        definition_json=graph,
        options=options,
        forms=draft.forms,
        change=definition.changes,
        editors=list(definition.editors),
    )


def status(definition: Definition) -> DesignStatus:
    if definition.disabled:
        return DesignStatus.DISABLED
    return DesignStatus.DRAFT if definition.drafting else DesignStatus.PUBLISHED


def etag(definition: Definition) -> str:
    return f'"{definition.changes}"'


def edited(draft: Draft, body: SaveDesignRequest) -> Draft:
    """The draft with what the body states in place of what it had."""
    document = draft.document
    if body.options is not UNSET:
        document = _with_options(document, body.options or {})
    if body.definition_json is not UNSET:
        graph = body.definition_json
        graph = exact.parse_strict(graph) if isinstance(graph, str) else graph
        document = {**document, "body": {**document["body"], "graph": graph}}
    # Options that state an input type speak for the form, unless the body names one.
    if body.form_definition_id or "input_type" not in (body.options or {}):
        form = drafts.input_form(draft.document) if body.form_definition_id is UNSET else body.form_definition_id
        document = _with_form(document, form or None)
    return Draft(document, draft.forms)


def _split(document: JsonObject) -> tuple[JsonObject, JsonObject]:
    body = {**drafts.blank().document["body"], **document["body"]}
    graph = body.pop("graph")
    options = {key: value for key, value in document.items() if key != "body"}
    return graph, {**options, "body": body} if body else options


def _with_options(document: JsonObject, options: JsonObject) -> JsonObject:
    """The output may be stated beside the other options, or under `body` as in a specification."""
    nested = options.get("body", {})
    if not isinstance(nested, dict) or "graph" in nested:
        raise InvalidArgument(msg("definition.options_body"))
    beside = {key: options[key] for key in _BODY_OPTIONS if key in options}
    if twice := sorted(beside.keys() & nested.keys()):
        raise InvalidArgument(msg("definition.options_twice", key=twice[0]))
    graph = {key: value for key, value in document["body"].items() if key == "graph"}
    rest = {key: value for key, value in options.items() if key not in _BODY_OPTIONS}
    return {**rest, "body": {**graph, **nested, **beside}}


def _with_form(document: JsonObject, form: str | None) -> JsonObject:
    if form == drafts.input_form(document):
        return document
    stated = document.get("input_type")
    input_type = {**(stated if isinstance(stated, dict) else drafts.DEFAULTS["input_type"]), "form": form}
    return {**document, "input_type": {key: value for key, value in input_type.items() if value is not None}}


def _summary(call: Call, definition: Definition) -> DesignSummary:
    rights: dict[Literal["design", "manage", "grant"], bool] = {
        "design": access.can_design(call, definition),
        "manage": access.can_manage(call, definition),
        "grant": access.can_grant(call, definition),
    }
    return DesignSummary(
        id=definition.id,
        name=definition.title,
        code=definition.key,
        description=definition.description,
        category=definition.category,
        status=status(definition),
        version=definition.versions,
        latest_version=definition.latest_version,
        form_definition_id=definition.form,
        created_at=definition.created_at,
        updated_at=definition.updated_at,
        etag=etag(definition),
        rights=[right for right, held in rights.items() if held],
    )
