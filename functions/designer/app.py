"""The designer's routes: a definition's whole graph is read, saved and published at once."""

from typing import TypeVar

from signoff_core.http import DESIGNER, Api, Reply
from signoff_core.services.call import Call
from signoff_core.services.definitions import designs, lifecycle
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

D = TypeVar("D", bound=Design)

IF_MATCH = {"If-Match": False}

handler = api = Api(DESIGNER)


def _tagged(design: D) -> Reply[D]:
    return Reply(design, headers={"ETag": design.etag})


@api.get("/workflow-definitions")
def list_designs(call: Call, query: DesignQuery) -> DesignPage:
    """Definitions without their graphs, newest first."""
    return designs.page(call, query)


@api.post("/workflow-definitions")
def create_design(call: Call, body: CreateDesignRequest) -> Reply[Design]:
    """Create a definition as a draft."""
    return _tagged(lifecycle.create(call, body))


@api.get("/workflow-definitions/{definition_id}")
def get_design(call: Call, definition_id: str) -> Reply[Design]:
    """A definition with its open draft, or else its latest version."""
    return _tagged(designs.get(call, definition_id))


@api.put("/workflow-definitions/{definition_id}", headers=IF_MATCH)
def save_design(call: Call, definition_id: str, body: SaveDesignRequest) -> Reply[Design]:
    """Save the draft, finished or not."""
    return _tagged(lifecycle.save(call, definition_id, body))


@api.delete("/workflow-definitions/{definition_id}", headers=IF_MATCH)
def delete_design(call: Call, definition_id: str) -> Empty:
    """Delete a definition. Its versions and running requests stay."""
    lifecycle.delete(call, definition_id)
    return Empty()


@api.post("/workflow-definitions/{definition_id}/publish", headers=IF_MATCH)
def publish_design(call: Call, definition_id: str, body: PublishDesignRequest) -> Reply[PublishedDesign]:
    """Check the draft and make it the next version."""
    return _tagged(lifecycle.publish(call, definition_id, body.reason))


@api.post("/workflow-definitions/{definition_id}/draft", headers=IF_MATCH)
def reopen_design(call: Call, definition_id: str, body: ReopenDesignRequest) -> Reply[Design]:
    """Open a draft. The published version keeps running."""
    return _tagged(lifecycle.reopen(call, definition_id, body.version or None))


@api.delete("/workflow-definitions/{definition_id}/draft", headers=IF_MATCH)
def discard_design_draft(call: Call, definition_id: str) -> Reply[Design]:
    """Throw the draft away and go back to the latest version."""
    return _tagged(lifecycle.discard(call, definition_id))


@api.post("/workflow-definitions/{definition_id}/copy")
def copy_design(call: Call, definition_id: str, body: CopyDesignRequest) -> Reply[Design]:
    """Create a definition with this one's graph as its draft."""
    return _tagged(lifecycle.copy(call, definition_id, body))


@api.post("/workflow-definitions/{definition_id}/disable", headers=IF_MATCH)
def disable_design(call: Call, definition_id: str) -> Reply[Design]:
    """Stop new requests. Running ones go on."""
    return _tagged(lifecycle.set_disabled(call, definition_id, True))


@api.post("/workflow-definitions/{definition_id}/enable", headers=IF_MATCH)
def enable_design(call: Call, definition_id: str) -> Reply[Design]:
    """Allow new requests again."""
    return _tagged(lifecycle.set_disabled(call, definition_id, False))
