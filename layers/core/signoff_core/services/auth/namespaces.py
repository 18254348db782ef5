"""Namespaces: each is a separate company, with its own people, definitions and requests."""

import re
from collections.abc import Iterable, Iterator

from signoff_core.model.errors import InvalidArgument, Unavailable
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Config, Runtime
from signoff_core.services.auth import issuers, signing_keys, tokens
from signoff_core.services.auth.repository import (
    CREDENTIALS,
    NAMESPACES,
    PRIVATE_KEY,
    SIGN_IN_SETTINGS,
    Credential,
    Namespace,
    SignInSettings,
)
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.runner import repeatable
from signoff_core.store.ids import new_id
from signoff_core.store.session import SYSTEM, Session

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}")


def find(runtime: Runtime, name: str) -> Namespace | None:
    return NAMESPACES.get(Session(runtime, SYSTEM), name)


def every(runtime: Runtime) -> Iterator[Namespace]:
    return NAMESPACES.span().skipping_damaged().records(Session(runtime, SYSTEM))


def ensure(runtime: Runtime, name: str, mail_sign_in: bool | None = None) -> Session:
    """Create the namespace unless it exists, and return a session in it.

    A new one starts with sign-in by mail if it has mail and no provider. `mail_sign_in` says so for a runtime that
    does not have the installation's settings.
    """
    if not _NAME.fullmatch(name):
        raise InvalidArgument(msg("auth.namespace_name", name=name))
    session = Session(runtime, _ensure(Session(runtime, SYSTEM), name).id)
    _furnish(session, starts_with_mail(runtime.config, name) if mail_sign_in is None else mail_sign_in)
    return session


def starts_with_mail(config: Config, name: str) -> bool:
    try:
        providers = [each for each in issuers.configured(config).values() if each.client_id]
    except Unavailable:
        return False
    return bool(config.mail_from) and all(each.namespace != name for each in providers)


def bootstrap(runtime: Runtime, name: str, permissions: Iterable[Permission], mail_sign_in: bool | None = None) -> str:
    """Create the namespace unless it exists, and return the token of a new credential in it."""
    session = ensure(runtime, name, mail_sign_in)
    token = tokens.mint(session.namespace)
    credential = Credential(token.credential_id, "bootstrap", token.hash, tuple(permissions), session.now)
    _add_credential(session, credential)
    return token.text


@repeatable
def _ensure(registry: Session, name: str) -> Namespace:
    namespace = NAMESPACES.get(registry, name)
    if namespace is None:
        namespace = Namespace(new_id(), name, registry.now, is_indexed=True)
        NAMESPACES.create(registry, namespace, name)
    return namespace


@repeatable
def _furnish(session: Session, mail_sign_in: bool) -> None:
    """A namespace is new until it has a signing key."""
    if PRIVATE_KEY.get(session) is None:
        signing_keys.ensure(session)
        if mail_sign_in:
            SIGN_IN_SETTINGS.put(session, SignInSettings(mail=True))


@repeatable
def _add_credential(session: Session, credential: Credential) -> None:
    if CREDENTIALS.get(session, credential.id) is None:
        CREDENTIALS.create(session, credential, credential.id)
        call = Call(session, Caller(credential.id, None, frozenset(credential.permissions)), new_id())
        audit.record(call, "credential", "bootstrap", f"credential/{credential.id}")
