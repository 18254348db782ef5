"""Where namespaces, credentials and signing keys are kept."""

from msgspec import Struct

from signoff_core.model.people import Permission
from signoff_core.store.items import Items
from signoff_core.wire.evidence import EvidenceKey


class Namespace(Struct, frozen=True):
    id: str
    name: str
    created_at: int
    is_indexed: bool = False
    """False if the first release made it. Its instances then need a job before search finds them."""


class Credential(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    token_hash: str
    permissions: tuple[Permission, ...]
    created_at: int
    user_id: str | None = None
    queues: tuple[str, ...] | None = None
    expires_at: int | None = None
    revoked_at: int | None = None
    definitions: tuple[str, ...] | None = None
    """The ids of the only definitions that it reaches."""


class PrivateKey(Struct, frozen=True):
    number: int
    private_key: bytes


NAMESPACES = Items(Namespace, "namespaces", "{0}")
"""By name, in the system namespace."""
CREDENTIALS = Items(Credential, "credentials", "{0}")
PRIVATE_KEY = Items(PrivateKey, "evidence-secret")
PUBLIC_KEYS = Items(EvidenceKey, "evidence-keys", "{0:09}", descending=True)
