"""Beginning, listing and ending sessions."""

from typing import NamedTuple

from signoff_core.model.errors import NotFound, PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import MINUTE, to_datetime
from signoff_core.services.auth import bearer, browser, cookies, tokens
from signoff_core.services.auth.repository import (
    ALL_SESSIONS,
    CREDENTIALS,
    SESSIONS,
    SESSIONS_BY_USER,
    BrowserSession,
    sign_in_settings,
)
from signoff_core.services.common import audit, sealing
from signoff_core.services.common.call import Call, Caller, PublicCall, SignInProof
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.repository import USERS
from signoff_core.store.ids import ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.common import Page
from signoff_core.wire.sessions import SessionQuery, SessionView, SignedOut

_BROWSER_CHARACTERS = 200


class Begun(NamedTuple):
    view: SessionView
    headers: dict[str, str]
    """They set the cookie."""


def as_person(public: PublicCall, session: Session, user_id: str) -> Call:
    """Return the call of someone who has just proved who they are."""
    user = bearer.active_user(session, user_id)
    return Call(session, Caller(None, user, frozenset(), token_owner=user.id), public.request_id, None, public.headers)


def exchange_token(call: Call) -> Begun:
    """Neither a session nor `Act-As-User` can be exchanged: one would never end, and the other is not the person."""
    caller, runtime = call.caller, call.session.runtime
    if "authorization" not in call.headers or "act-as-user" in call.headers:
        raise PermissionDenied(msg("session.needs_own_token"))
    if caller.sign_in is None:
        return begin(call, SignInProof("token", call.session.now))
    from signoff_core.services.auth import oidc

    return begin(call, caller.sign_in, until=oidc.expiry_of(runtime, call.headers["authorization"].split()[-1]))


def begin(call: Call, proof: SignInProof, *, until: int | None = None, provider_sign_out: str = "") -> Begun:
    """The session that the browser had until now ends."""
    session, settings = call.session, sign_in_settings(call.session)
    token = tokens.mint(session.namespace, tokens.SESSION, ordered_id(session.now))
    place, ends_at = f"session/{token.credential_id}", session.now + settings.lifetime_minutes * MINUTE
    stored = BrowserSession(
        id=token.credential_id,
        token_hash=token.hash,
        method=proof.method,
        user_id=call.caller.user_id,
        credential_id=call.caller.credential_id,
        created_at=session.now,
        seen_at=session.now,
        idle_ms=settings.idle_minutes * MINUTE,
        ends_at=min(ends_at, until or ends_at),
        proved_at=proof.at,
        browser=call.headers.get("user-agent", "")[:_BROWSER_CHARACTERS],
        provider_sign_out=provider_sign_out and sealing.seal(session, place, provider_sign_out.encode()),
    )
    _store(session, call, stored)
    config = session.runtime.config
    if earlier := tokens.parse(cookies.read(config, call.headers, cookies.SESSION), tokens.SESSION):
        _supersede(Session(session.runtime, earlier.namespace), earlier)
    cookie = cookies.setting(config, call.headers, cookies.SESSION, token.text, stored.ends_at - stored.created_at)
    return Begun(_view(stored, stored.id), cookie)


def page(call: Call, query: SessionQuery) -> Page[SessionView]:
    session, caller = call.session, call.caller
    user_id = query.user or caller.user_id
    if query.everyone or user_id != caller.user_id:
        caller.require(Permission.ADMIN)
        call.require_unlimited()

    def wanted(stored: BrowserSession) -> bool:
        return (query.everyone or bool(query.user) or _is_own(caller, stored)) and _is_live(session, stored)

    span = ALL_SESSIONS.span() if query.everyone else SESSIONS_BY_USER.span(user_id or "")
    return page_of_span(session, span, query, lambda stored: _view(stored, _current_id(caller)), wanted)


def end(call: Call, session_id: str) -> None:
    stored = SESSIONS.get(call.session, session_id)
    is_administrator = call.caller.holds(Permission.ADMIN) and call.session.definitions is None
    if stored is None or not (_is_own(call.caller, stored) or is_administrator):
        raise NotFound(msg("session.gone"))
    _end(call.session, call, stored)


def sign_out(call: Call) -> SignedOut:
    """A bearer token has no session, so nothing ends."""
    session_id = _current_id(call.caller)
    stored = SESSIONS.get(call.session, session_id) if session_id else None
    if stored is None:
        return SignedOut(None)
    _end(call.session, call, stored)
    sealed = stored.provider_sign_out
    return SignedOut(sealing.unseal(call.session, f"session/{stored.id}", sealed).decode() if sealed else None)


def end_all(call: Call, user_id: str) -> None:
    for stored in list(SESSIONS_BY_USER.span(user_id).skipping_damaged().records(call.session)):
        _end(call.session, call, stored)


@repeatable
def _store(session: Session, call: Call, stored: BrowserSession) -> None:
    if SESSIONS.get(session, stored.id) is None:
        SESSIONS.create(session, stored, stored.id, expires=stored.expires_at)
        audit.record(call, "session", "start", f"session/{stored.id}", method=stored.method)


@repeatable
def _supersede(session: Session, token: tokens.BearerToken) -> None:
    if stored := browser.named_by(session, token):
        SESSIONS.delete(session, stored.id)


@repeatable
def _end(session: Session, call: Call, stored: BrowserSession) -> None:
    if SESSIONS.get(session, stored.id):
        SESSIONS.delete(session, stored.id)
        audit.record(call, "session", "end", f"session/{stored.id}", user_id=stored.user_id)


def _current_id(caller: Caller) -> str | None:
    return caller.sign_in.session_id if caller.sign_in else None


def _is_own(caller: Caller, stored: BrowserSession) -> bool:
    return stored.user_id == caller.user_id and (
        caller.user is not None or stored.credential_id == caller.credential_id
    )


def _is_live(session: Session, stored: BrowserSession) -> bool:
    user = USERS.get(session, stored.user_id) if stored.user_id else None
    credential = CREDENTIALS.get(session, stored.credential_id) if stored.credential_id else None
    ends = [stored.expires_at, *([credential.revoked_at, credential.expires_at] if credential else [])]
    return (user is None or user.active) and all(end is None or end > session.now for end in ends)


def _view(stored: BrowserSession, current_id: str | None) -> SessionView:
    return SessionView(
        id=stored.id,
        user_id=stored.user_id,
        credential_id=stored.credential_id,
        method=stored.method,
        browser=stored.browser,
        created_at=to_datetime(stored.created_at),
        seen_at=to_datetime(stored.seen_at),
        expires_at=to_datetime(stored.expires_at),
        current=stored.id == current_id,
    )
