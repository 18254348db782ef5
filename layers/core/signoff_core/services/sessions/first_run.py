"""The one-time link with which the first person of a namespace makes their own account."""

import hmac

from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, Unauthenticated
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.model.times import DAY
from signoff_core.services.auth import cookies, tokens
from signoff_core.services.common.call import Call, Caller, PublicCall, SignInProof
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory import importing
from signoff_core.services.directory.repository import BY_TERM
from signoff_core.services.sessions import accounts, lifecycle
from signoff_core.services.sessions.repository import SETUP_LINK, SetupLink
from signoff_core.store.session import Session
from signoff_core.wire.directory import DirectoryImportRequest, UserRecord
from signoff_core.wire.sessions import FirstAccount


def link(session: Session, console_url: str) -> str | None:
    """Return a new link, which replaces any earlier one, or None if the directory has people.

    The code is in the fragment, which a browser sends to no server.
    """
    if _has_people(session):
        return None
    token = tokens.mint(session.namespace, tokens.SETUP)
    _keep(session, SetupLink(token.hash, session.now + DAY))
    return f"{console_url}/#/setup?code={token.text}"


def create_account(public: PublicCall, body: FirstAccount) -> lifecycle.Begun:
    cookies.require_own_origin(public.runtime.config, public.headers)
    token = tokens.parse(body.code, tokens.SETUP)
    if token is None:
        raise Unauthenticated(msg("session.link_used"))
    session = Session(public.runtime, token.namespace)
    _require_usable(session, token)
    email = body.email.strip()
    user_id = body.id or email[: limits.ID_CHARACTERS]
    if not email:
        raise InvalidArgument(msg("value.required", field="email"), field="email")
    record = UserRecord(id=user_id, name=body.name, email=email, permissions=list(Permission))
    call = Call(session, Caller(None, None, frozenset(Permission)), public.request_id)
    # A mistake in the form must not use the link up.
    importing.run(call, DirectoryImportRequest(users=[record], dry_run=True))
    _use(session, token)
    with accounts.changing(call, {user_id: record}):
        importing.run(call, DirectoryImportRequest(users=[record]), importing.Edit("create", f"user/{user_id}"))
    return lifecycle.begin(lifecycle.as_person(public, session, user_id), SignInProof("setup", session.now))


def _has_people(session: Session) -> bool:
    return bool(BY_TERM[User][0].span().positions(session, 1))


def _require_usable(session: Session, token: tokens.BearerToken) -> None:
    stored = SETUP_LINK.get(session)
    is_live = stored and hmac.compare_digest(stored.token_hash, token.hash) and stored.expires_at > session.now
    if not is_live or _has_people(session):
        raise Unauthenticated(msg("session.link_used"))


@repeatable
def _keep(session: Session, stored: SetupLink) -> None:
    SETUP_LINK.save(session, stored, expires=stored.expires_at)


@repeatable
def _use(session: Session, token: tokens.BearerToken) -> None:
    _require_usable(session, token)
    SETUP_LINK.delete(session, guarded=True)
