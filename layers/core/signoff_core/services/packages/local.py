"""A definition as a package would hold it."""

from collections.abc import Mapping

from signoff_core.model.exact import JsonObject
from signoff_core.packages.container import Payload
from signoff_core.packages.content import Content, write_graph
from signoff_core.services.definitions import drafts
from signoff_core.services.definitions.repository import Definition, Draft
from signoff_core.wire.packages import LocalWorkflow


def payload_of(definition: Definition, draft: Draft, shared: Mapping[str, JsonObject] | None = None) -> Payload:
    return Payload(
        id=definition.key.strip() or definition.id,
        name=definition.title.strip() or definition.key,
        description=definition.description,
        version=definition.edition,
        graph_json=write_graph(Content(draft.document, draft.forms, shared or {})),
        enabled=not definition.disabled,
    )


def summary_of(definition: Definition, draft: Draft) -> LocalWorkflow:
    payload = payload_of(definition, draft)
    return LocalWorkflow(definition.key, definition.edition, payload.content_hash, payload.graph_hash)


def is_identical(definition: Definition, draft: Draft, payload: Payload, packaged: Content) -> bool:
    """Whatever the revision number, and whether or not publishing has since supplied its defaults."""
    ours = payload_of(definition, draft)
    if (ours.name, ours.description, ours.enabled) != (payload.name, payload.description, payload.enabled):
        return False
    local, incoming = (Content(drafts.completed(each.document), each.forms) for each in (draft, packaged))
    return write_graph(local) == write_graph(incoming)
