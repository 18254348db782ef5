"""Where changes are kept while they are reviewed, and afterwards."""

from msgspec import Struct

from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message
from signoff_core.model.people import Permission
from signoff_core.services.resources.control import Proposal
from signoff_core.store.items import Items
from signoff_core.wire.definitions import VersionChange, Weakening
from signoff_core.wire.reviews import ChangeState


class Author(Struct, frozen=True):
    credential_id: str | None
    user_id: str | None
    token_owner: str | None
    permissions: tuple[Permission, ...]


class StoredChange(Struct, frozen=True):
    id: str
    digest: str
    name: str
    author: Author
    proposed_at: int
    request_input: JsonObject
    weakens: tuple[Weakening, ...]
    backtests: dict[str, str]
    """By a definition's key, the id of the job."""
    state: ChangeState = "open"
    refusal: Message | None = None


# Each is by the id of the change's request. The last two can be large, so they have items of their own.
CHANGES = Items(StoredChange, "change|{0}")
PROPOSALS = Items(Proposal, "change|{0}", "proposal")
DIFFERENCES = Items(list[VersionChange], "change|{0}", "differences")
