"""The designer's routes: a definition's whole graph is read, saved and published at once."""

from signoff_core.http import DESIGNER, Api
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import designs, lifecycle
from signoff_core.services.reviews import opening
from signoff_core.wire.common import Empty
from signoff_core.wire.designer import (
    CopyDesignRequest,
    CreateDesignRequest,
    Design,
    DesignPage,
    DesignQuery,
    PublishDesignRequest,
    PublishedDesign,
    ReopenDesignRequest,
    SaveDesignRequest,
)

handler = api = Api(DESIGNER)


@api.get("/workflow-definitions")
def list_designs(call: Call, query: DesignQuery) -> DesignPage:
    """Definitions without their graphs, newest first."""
    return designs.page(call, query)


@api.post("/workflow-definitions")
def create_design(call: Call, body: CreateDesignRequest) -> Design:
    """Create a definition as a draft."""
    return lifecycle.create(call, body)


@api.get("/workflow-definitions/{definition_id}")
def get_design(call: Call, definition_id: str) -> Design:
    """A definition with its open draft, or else its latest version."""
    return designs.get(call, definition_id)


@api.put("/workflow-definitions/{definition_id}", conditional=True)
def save_design(call: Call, definition_id: str, body: SaveDesignRequest) -> Design:
    """Save the draft, finished or not."""
    return lifecycle.save(call, definition_id, body)


@api.delete("/workflow-definitions/{definition_id}", conditional=True)
def delete_design(call: Call, definition_id: str) -> Empty:
    """Delete a definition. Its versions and running requests stay."""
    lifecycle.delete(call, definition_id)
    return Empty()


@api.post("/workflow-definitions/{definition_id}/publish", conditional=True, on_review=opening.open_review)
def publish_design(call: Call, definition_id: str, body: PublishDesignRequest) -> PublishedDesign:
    """Check the draft and make it the next version."""
    return lifecycle.publish(call, definition_id, body)


@api.post("/workflow-definitions/{definition_id}/draft", conditional=True)
def reopen_design(call: Call, definition_id: str, body: ReopenDesignRequest) -> Design:
    """Open a draft. The published version keeps running."""
    return lifecycle.reopen(call, definition_id, body.version or None)


@api.delete("/workflow-definitions/{definition_id}/draft", conditional=True)
def discard_design_draft(call: Call, definition_id: str) -> Design:
    """Throw the draft away and go back to the latest version."""
    return lifecycle.discard(call, definition_id)


@api.post("/workflow-definitions/{definition_id}/copy")
def copy_design(call: Call, definition_id: str, body: CopyDesignRequest) -> Design:
    """Create a definition with this one's graph as its draft."""
    return lifecycle.copy(call, definition_id, body)


@api.post("/workflow-definitions/{definition_id}/disable", conditional=True)
def disable_design(call: Call, definition_id: str) -> Design:
    """Stop new requests. Running ones go on."""
    return lifecycle.set_disabled(call, definition_id, True)


@api.post("/workflow-definitions/{definition_id}/enable", conditional=True)
def enable_design(call: Call, definition_id: str) -> Design:
    """Allow new requests again."""
    return lifecycle.set_disabled(call, definition_id, False)
