"""What publishing leaves to the background."""

from typing import Literal

from msgspec import Struct


class ClaimExisting(Struct, frozen=True, tag="claim-existing", tag_field="kind"):
    """A version has made some fields unique, so the values of the definition's earlier instances must be noted."""

    definition_id: str
    version: str
    status: Literal["running", "approved"] = "running"
    after: str = ""
