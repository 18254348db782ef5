"""What publishing leaves to the background."""

from typing import Literal

from msgspec import Struct


class ClaimExisting(Struct, frozen=True, tag="claim-existing", tag_field="kind"):
    """A version has made some fields unique, so the values of the definition's earlier instances must be noted."""

    definition_id: str
    version: str
    status: Literal["running", "approved"] = "running"
    after: str = ""


class IndexExisting(Struct, frozen=True, tag="index-existing", tag_field="kind"):
    """A version has new summary fields, so the definition's earlier instances need search rows for their values."""

    definition_id: str
    fields: tuple[str, ...]
    job_id: str
