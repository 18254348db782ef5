"""One authenticated call."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from msgspec import Struct

from signoff_core.engine.origin import Origin
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.ports.runtime import Runtime
from signoff_core.store.session import Session
from signoff_core.wire.sessions import SignInMethod


class SignInProof(Struct, frozen=True):
    method: SignInMethod
    at: int | None
    """When the person last proved who they are. None if their provider did not say."""
    session_id: str | None = None
    """None for a JWT."""


class Caller(Struct, frozen=True):
    credential_id: str | None
    """None for someone who signed in without a credential."""
    user: User | None
    permissions: frozenset[Permission]
    queues: frozenset[str] | None = None
    """None for every queue."""
    token_owner: str | None = None
    """The id of the person whose token this is. `Act-As-User` changes `user` and leaves this alone."""
    sign_in: SignInProof | None = None
    """None for a credential's bearer token, and with `Act-As-User`."""
    channel: str | None = None
    """The chat service that vouches for the person."""

    @property
    def is_program(self) -> bool:
        """Whether the token is a credential with no user, even if it sends `Act-As-User`. Otherwise a person calls."""
        return self.token_owner is None

    @property
    def user_id(self) -> str | None:
        return self.user.id if self.user else None

    def holds(self, permission: Permission) -> bool:
        return permission in self.permissions

    def require(self, permission: Permission) -> None:
        if permission not in self.permissions:
            raise PermissionDenied(msg("auth.needs_permission", permission=permission), permission=str(permission))

    @property
    def origin(self) -> Origin:
        return Origin(self.sign_in.method, self.sign_in.at) if self.sign_in else Origin(channel=self.channel)

    def require_fresh_session(self, now: int) -> None:
        """Refuse a browser session with no recent sign-in, since someone else may be at the unlocked browser."""
        if self.sign_in and self.sign_in.session_id:
            self.origin.require_recent_sign_in(now)

    def person(self) -> User:
        if self.user is None:
            raise PermissionDenied(msg("auth.needs_person"))
        return self.user


class Idempotency(Struct, frozen=True):
    key: str
    fingerprint: str
    """Of the whole command, so that the key cannot be used for another."""


class Ticket(Struct):
    """A receipt that has yet to be stored. Unless the command takes it, the runner gives it an item of its own."""

    receipt_id: str
    fingerprint: str
    request_id: str
    is_taken: bool = False

    def take(self) -> tuple[str, str, str]:
        """Call this only if the command can never commit again under the same key, and store what it returns."""
        self.is_taken = True
        return self.receipt_id, self.fingerprint, self.request_id


class Call(Struct, frozen=True):
    session: Session
    caller: Caller
    request_id: str
    idempotency: Idempotency | None = None
    headers: Mapping[str, str] = {}
    """With lower-case names."""
    approved_change: str | None = None
    """The digest of the reviewed change that this call carries out."""
    ticket: Ticket | None = None
    """Set while a command with an idempotency key runs."""

    def require_unlimited(self) -> None:
        """Refuse a credential that is limited to some definitions, where the call concerns the whole namespace."""
        if self.session.definitions is not None:
            raise PermissionDenied(msg("auth.limited_to_definitions"))


class PublicCall(Struct, frozen=True):
    """A call of a route that needs no token."""

    runtime: Runtime
    request_id: str
    headers: Mapping[str, str]


Prefetch: TypeAlias = Callable[[Session], None]
"""Names the records that a route will read, so that they come in the same round trip as the caller's."""

Authenticator: TypeAlias = Callable[[Runtime, Mapping[str, str], Prefetch], tuple[Session, Caller]]
"""Finds a call's namespace and caller from its headers, or raises `Unauthenticated`. Each route has one."""
