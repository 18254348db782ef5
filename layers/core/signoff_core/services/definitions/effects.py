"""What publishing leaves to the background."""

from typing import Literal

from msgspec import Struct


class CountExisting(Struct, frozen=True, tag="count-existing", tag_field="kind"):
    """A version has new unique fields or totals, so the values and amounts of earlier instances must be noted."""

    definition_id: str
    version: str
    lists: tuple[Literal["running", "approved", "archived"], ...]
    """The lists of instances that are still to be read, in the order in which an instance passes through them."""
    ended_since: int = 0
    after: str = ""
    is_awaited: bool = False
    """Whether nothing may be claimed or reserved until it ends."""
    totals: tuple[str, ...] = ()
    """Those that it adds to. Other definitions may share them."""


class IndexExisting(Struct, frozen=True, tag="index-existing", tag_field="kind"):
    """A version has new summary fields, so the definition's earlier instances need search rows for their values."""

    definition_id: str
    fields: tuple[str, ...]
    job_id: str
