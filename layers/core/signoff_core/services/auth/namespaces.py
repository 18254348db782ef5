"""Namespaces: each is a separate company, with its own people, definitions and requests."""

import re
from collections.abc import Iterable, Iterator

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import signing_keys, tokens
from signoff_core.services.auth.repository import CREDENTIALS, NAMESPACES, Credential, Namespace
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


def bootstrap(runtime: Runtime, name: str, permissions: Iterable[Permission]) -> str:
    """Create the namespace unless it exists, and return the token of a new credential in it."""
    if not _NAME.fullmatch(name):
        raise InvalidArgument(msg("auth.namespace_name", name=name))
    session = Session(runtime, _ensure(Session(runtime, SYSTEM), name).id)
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
def _add_credential(session: Session, credential: Credential) -> None:
    if CREDENTIALS.get(session, credential.id) is None:
        CREDENTIALS.create(session, credential, credential.id)
        signing_keys.ensure(session)
        call = Call(session, Caller(credential.id, None, frozenset(credential.permissions)), new_id())
        audit.record(call, "credential", "bootstrap", f"credential/{credential.id}")
