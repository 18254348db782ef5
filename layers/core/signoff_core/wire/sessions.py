"""Signing in to the console, and the first run."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model import limits
from signoff_core.wire import patterns
from signoff_core.wire.common import Editable, Id, Line, PageQuery, Strict

SignInMethod: TypeAlias = Literal["token", "mail", "oidc", "setup"]
Opaque: TypeAlias = Annotated[str, Meta(min_length=1, max_length=8192), patterns.ONE_LINE]


class SessionView(Struct):
    id: str
    user_id: str | None
    credential_id: str | None
    method: SignInMethod
    browser: str
    created_at: datetime
    seen_at: datetime
    expires_at: datetime
    """Use moves this on, up to the end of the session's lifetime."""
    current: bool


class SessionQuery(PageQuery, kw_only=True):
    """The caller's own, unless it says otherwise."""

    user: Id | UnsetType = UNSET
    everyone: bool = False


class SignedOut(Struct):
    provider_url: str | None
    """Where the browser goes to sign out at the identity provider too."""


class SignInOptionsQuery(Strict, kw_only=True):
    namespace: Id = "default"


class SignInOptions(Struct):
    mail: bool


class SessionSettings(Editable):
    mail: bool
    idle_minutes: int
    lifetime_minutes: int
    can_send_mail: bool


class SessionSettingsChanges(Strict, kw_only=True):
    """A field that is left out keeps its value. The two times apply to sessions that begin afterwards."""

    mail: bool | UnsetType = UNSET
    idle_minutes: Annotated[int, Meta(ge=5, le=129_600)] | UnsetType = UNSET
    lifetime_minutes: Annotated[int, Meta(ge=5, le=129_600)] | UnsetType = UNSET


class MailCodeRequest(Strict, kw_only=True):
    email: Line
    namespace: Id = "default"


class MailCodeConfirmation(MailCodeRequest, kw_only=True):
    code: Line


class ProviderSignInRequest(Strict, kw_only=True):
    issuer: Opaque
    fresh: bool = False
    """Have the provider ask who the person is, even if it knows them already."""


class ProviderRedirect(Struct):
    url: str


class ProviderAnswer(Strict, kw_only=True):
    """What the provider added to the redirect address."""

    state: Opaque
    code: Opaque
    iss: Opaque | UnsetType = UNSET


class FirstAccount(Strict, kw_only=True):
    code: Line
    """From the link that `signoff serve` or `signoff deploy` printed."""
    name: Line
    email: Line
    id: Id | UnsetType = UNSET
    """By default the mail address."""


class InvitationRequest(Strict, kw_only=True):
    users: Annotated[list[Id], Meta(max_length=limits.BATCH_ITEMS)]


class InvitationResult(Struct):
    invited: list[str]
    """Those of the users who are active and have a mail address."""
    deduplicated: bool
