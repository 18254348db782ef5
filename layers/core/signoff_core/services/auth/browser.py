"""Finding the session that a cookie names, and keeping it alive."""

import hmac
from contextlib import suppress
from urllib.parse import unquote

from msgspec.structs import replace

from signoff_core.model.errors import Unauthenticated
from signoff_core.model.messages import msg
from signoff_core.model.times import MINUTE
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.services.auth.repository import SESSIONS, BrowserSession
from signoff_core.services.auth.tokens import BearerToken
from signoff_core.store.session import Session

CALLER_HEADER = "signoff-caller"


def named_by(session: Session, token: BearerToken) -> BrowserSession | None:
    stored = SESSIONS.get(session, token.credential_id)
    return stored if stored and hmac.compare_digest(stored.token_hash, token.hash) else None


def require_live(session: Session, token: BearerToken, drawn_for: str | None) -> BrowserSession:
    """Tabs share one cookie, so each page says whom it was drawn for: `<namespace id>/<user or credential id>`."""
    stored = named_by(session, token)
    if stored is None or stored.expires_at <= session.now:
        raise Unauthenticated(msg("session.ended"))
    if drawn_for is not None and unquote(drawn_for) != f"{session.namespace}/{stored.user_id or stored.credential_id}":
        raise Unauthenticated(msg("session.someone_else"))
    return stored


def touch(session: Session, stored: BrowserSession) -> None:
    """Most calls write nothing. The write is conditional, so it cannot bring back a session that has just ended."""
    if session.now - stored.seen_at < min(5 * MINUTE, stored.idle_ms // 10):
        return
    touched = replace(stored, seen_at=session.now)
    SESSIONS.save(session, touched, stored.id, expires=touched.expires_at)
    with suppress(Contention, StoreFault):
        session.commit()
