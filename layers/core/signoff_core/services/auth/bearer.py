"""The default authenticator: a credential's token, the JWT of a trusted issuer, or the console's cookie."""

import hmac
import re
from collections.abc import Mapping

from msgspec.structs import replace

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied, Unauthenticated
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import browser, cookies, tokens
from signoff_core.services.auth.repository import CREDENTIALS, Credential
from signoff_core.services.common.call import Caller, Prefetch, SignInProof
from signoff_core.services.directory.repository import USERS
from signoff_core.store.session import Session

# A credential's user never changes, so remembering it lets both be read in one round trip.
_holders: dict[str, str] = {}
_session_holders: dict[str, tuple[str | None, str | None]] = {}
_MOST_HOLDERS = 10_000
_JWT = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)


def authenticate(runtime: Runtime, headers: Mapping[str, str], prefetch: Prefetch) -> tuple[Session, Caller]:
    if "authorization" not in headers and (cookie := cookies.read(runtime.config, headers, cookies.SESSION)):
        return _by_cookie(runtime, cookie, headers, prefetch)
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    act_as = headers.get("act-as-user")
    bearer = bearer.strip() if scheme.lower() == "bearer" else ""
    if "." in bearer and _JWT.fullmatch(bearer):
        return _signed_in(runtime, bearer, act_as, prefetch)
    token = tokens.parse(bearer)
    if token is None:
        raise Unauthenticated(msg("auth.no_token"))
    session = Session(runtime, token.namespace)
    for user_id in filter(None, (act_as, _holders.get(token.credential_id))):
        USERS.prefetch(session, user_id[: limits.ID_CHARACTERS])
    prefetch(session)
    caller = _credential_caller(session, token)
    return session, caller if act_as is None else _acting_as(session, caller, act_as)


def _by_cookie(runtime: Runtime, cookie: str, headers: Mapping[str, str], prefetch: Prefetch) -> tuple[Session, Caller]:
    cookies.require_own_origin(runtime.config, headers)
    token = tokens.parse(cookie, tokens.SESSION)
    if token is None:
        raise Unauthenticated(msg("session.ended"))
    session = Session(runtime, token.namespace)
    _prefetch_holder(session, *_session_holders.get(token.credential_id, (None, None)))
    prefetch(session)
    stored = browser.require_live(session, token, headers.get(browser.CALLER_HEADER))
    _prefetch_holder(session, stored.user_id, stored.credential_id)
    if len(_session_holders) >= _MOST_HOLDERS:
        _session_holders.clear()
    _session_holders[stored.id] = stored.user_id, stored.credential_id
    if stored.credential_id:
        caller = current_caller(session, stored.credential_id)
    else:
        caller = _person(session, stored.user_id or "")
    if "act-as-user" in headers:
        raise PermissionDenied(msg("auth.act_as_signed_in"))
    browser.touch(session, stored)
    return session, replace(caller, sign_in=SignInProof(stored.method, stored.proved_at, stored.id))


def _prefetch_holder(session: Session, user_id: str | None, credential_id: str | None) -> None:
    if user_id:
        USERS.prefetch(session, user_id)
    if credential_id:
        CREDENTIALS.prefetch(session, credential_id)


def _signed_in(runtime: Runtime, jwt: str, act_as: str | None, prefetch: Prefetch) -> tuple[Session, Caller]:
    # PyJWT and cryptography are slow to import, and a call with a credential needs neither.
    from signoff_core.services.auth import oidc

    namespace, user_id, proved_at = oidc.identify(runtime, jwt)
    session = Session(runtime, namespace)
    prefetch(session)
    caller = _person(session, user_id)
    if act_as is not None:
        raise PermissionDenied(msg("auth.act_as_signed_in"))
    return session, replace(caller, sign_in=SignInProof("oidc", proved_at))


def _person(session: Session, user_id: str) -> Caller:
    user = active_user(session, user_id)
    return Caller(None, user, frozenset(user.permissions), token_owner=user.id)


def active_user(session: Session, user_id: str) -> User:
    user = USERS.get(session, user_id)
    if user is None or not user.active:
        raise Unauthenticated(msg("auth.user_inactive" if user else "auth.user_unknown", user=user_id))
    return user


def _credential_caller(session: Session, token: tokens.BearerToken) -> Caller:
    credential = CREDENTIALS.get(session, token.credential_id)
    is_genuine = credential is not None and hmac.compare_digest(credential.token_hash, token.hash)
    return _holder_of(session, credential if is_genuine else None)


def current_caller(session: Session, credential_id: str) -> Caller:
    """Return what a credential allows now, for a session or a job that outlasts the call which presented its token."""
    return _holder_of(session, CREDENTIALS.get(session, credential_id))


def _holder_of(session: Session, credential: Credential | None) -> Caller:
    if credential is None:
        raise Unauthenticated(msg("auth.token_unknown"))
    if credential.revoked_at is not None:
        raise Unauthenticated(msg("auth.token_revoked"))
    if credential.expires_at is not None and credential.expires_at <= session.now:
        raise Unauthenticated(msg("auth.token_expired"))
    if credential.definitions is not None:
        session.definitions = frozenset(credential.definitions)
    permissions = frozenset(credential.permissions)
    queues = None if credential.queues is None else frozenset(credential.queues)
    if credential.user_id is None:
        return Caller(credential.id, None, permissions, queues)
    if len(_holders) < _MOST_HOLDERS:
        _holders[credential.id] = credential.user_id
    user = active_user(session, credential.user_id)
    return Caller(credential.id, user, permissions.intersection(user.permissions), queues, token_owner=user.id)


def _acting_as(session: Session, caller: Caller, user_id: str) -> Caller:
    caller.require(Permission.ACT_AS)
    user = USERS.get(session, user_id) if len(user_id) <= limits.ID_CHARACTERS else None
    if user is None:
        raise InvalidArgument(msg("auth.act_as_unknown", user=user_id[: limits.ID_CHARACTERS]))
    if not user.active:
        raise PermissionDenied(msg("auth.act_as_inactive", user=user_id))
    return replace(caller, user=user, permissions=caller.permissions.intersection(user.permissions))
