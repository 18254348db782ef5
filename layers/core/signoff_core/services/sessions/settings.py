"""A namespace's sign-in settings."""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission, User
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import namespaces
from signoff_core.services.auth.repository import SIGN_IN_SETTINGS, sign_in_settings
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.repository import BY_TERM
from signoff_core.services.sessions import addresses
from signoff_core.store.session import Session
from signoff_core.wire.sessions import SessionSettings, SessionSettingsChanges


def with_mail_sign_in(runtime: Runtime, name: str) -> Session | None:
    """Return a session in the namespace of that name, if its people can sign in by mail."""
    namespace = namespaces.find(runtime, name)
    session = Session(runtime, namespace.id) if namespace else None
    return session if session and runtime.config.mail_from and sign_in_settings(session).mail else None


def read(call: Call) -> SessionSettings:
    stored, can_send_mail = sign_in_settings(call.session), bool(call.session.runtime.config.mail_from)
    return SessionSettings(stored.mail, stored.idle_minutes, stored.lifetime_minutes, can_send_mail)


def change(call: Call, changes: SessionSettingsChanges) -> SessionSettings:
    session = call.session
    call.caller.require_fresh_session(session.now)
    if changes.mail and not session.runtime.config.mail_from:
        raise StateConflict(msg("session.no_mail"), field="mail")
    _save(session, call, changes)
    if changes.mail:
        addresses.register(session, BY_TERM[User][0].span().skipping_damaged().records(session))
    return read(call)


@repeatable
def _save(session: Session, call: Call, changes: SessionSettingsChanges) -> None:
    stated = {name: value for name, value in asdict(changes).items() if value is not UNSET}
    before = sign_in_settings(session)
    require_match(call, read(call))
    if changes.mail and not before.mail:
        # While it was off, the caller could have given anyone an address of their own.
        call.caller.require(Permission.ACT_AS)
    if (after := replace(before, **stated)) != before:
        SIGN_IN_SETTINGS.save(session, after)
        audit.record(call, "session", "update", "session-settings", before=asdict(before), after=asdict(after))
