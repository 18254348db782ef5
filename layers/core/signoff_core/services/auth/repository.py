"""Where namespaces, credentials, sessions and signing keys are kept."""

from msgspec import Struct

from signoff_core.model.people import Permission
from signoff_core.store.items import Items, NamedIndex
from signoff_core.store.session import Session
from signoff_core.wire.evidence import EvidenceKey
from signoff_core.wire.sessions import SignInMethod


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
    made_by: str | None = None
    """The id of the person who created it, directly or through other credentials."""


class PrivateKey(Struct, frozen=True):
    number: int
    private_key: bytes
    """Empty once `sealed` holds it."""
    sealed: str = ""


class SignInSettings(Struct, frozen=True):
    mail: bool = False
    idle_minutes: int = 12 * 60
    lifetime_minutes: int = 7 * 24 * 60


class BrowserSession(Struct, frozen=True, omit_defaults=True):
    id: str
    token_hash: str
    method: SignInMethod
    user_id: str | None
    credential_id: str | None
    """Of a pasted token. The session has that credential's rights, and ends with it."""
    created_at: int
    seen_at: int
    idle_ms: int
    ends_at: int
    proved_at: int | None
    """When the person last proved who they are. None if their provider did not say."""
    browser: str = ""
    provider_sign_out: str = ""
    """The address that ends the provider's own session. It holds an ID token, so it is sealed."""

    @property
    def expires_at(self) -> int:
        return min(self.ends_at, self.seen_at + self.idle_ms)


NAMESPACES = Items(Namespace, "namespaces", "{0}")
"""By name, in the system namespace."""
CREDENTIALS = Items(Credential, "credentials", "{0}")
PRIVATE_KEY = Items(PrivateKey, "evidence-secret")
PUBLIC_KEYS = Items(EvidenceKey, "evidence-keys", "{0:09}", descending=True)
SIGN_IN_SETTINGS = Items(SignInSettings, "sign-in-settings")
ALL_SESSIONS = NamedIndex(BrowserSession, "a", "sessions", descending=True)
SESSIONS_BY_USER = NamedIndex(BrowserSession, "b", "sessions|{0}", descending=True)
SESSIONS = Items(
    BrowserSession,
    "session|{0}",
    indexed=lambda each, _: ALL_SESSIONS.entry(each.id) | SESSIONS_BY_USER.entry(each.id, each.user_id or ""),
)


def sign_in_settings(session: Session) -> SignInSettings:
    return SIGN_IN_SETTINGS.get(session) or SignInSettings()
