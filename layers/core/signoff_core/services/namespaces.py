"""Namespaces: each is a separate company, with its own people, definitions and requests."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Runtime
from signoff_core.ports.table import Range
from signoff_core.services import audit
from signoff_core.services.access import tokens
from signoff_core.services.call import Call, Caller
from signoff_core.services.evidence import keys
from signoff_core.store.retry import transact
from signoff_core.store.session import Session
from signoff_core.store.slots import SYSTEM, Slot, new_id

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,127}")


class Namespace(Struct, frozen=True):
    id: str
    name: str
    created_at: int


def find(runtime: Runtime, name: str) -> Namespace | None:
    return Session(runtime, SYSTEM).get(_slot(name))


def every(runtime: Runtime) -> Iterator[Namespace]:
    return (row.record for row in Session(runtime, SYSTEM).walk(Range("namespaces"), Namespace))


def bootstrap(runtime: Runtime, name: str, permissions: Iterable[Permission]) -> str:
    """Create the namespace unless it exists, and give the token of a new credential in it."""
    if not _NAME.fullmatch(name):
        raise InvalidArgument(msg("auth.namespace_name", name=name))
    session = Session(runtime, _ensure(runtime, name).id)
    token = tokens.mint(session.namespace)
    credential = tokens.Credential(token.credential_id, "bootstrap", token.hash, tuple(permissions), session.now)
    call = Call(session, Caller(credential.id, None, frozenset(credential.permissions)), new_id())

    def work() -> None:
        session.create(tokens.credential_slot(credential.id), credential)
        keys.ensure(session)
        audit.record(call, "credential", "bootstrap", f"credential/{credential.id}")

    transact(session, work)
    return token.text


def _ensure(runtime: Runtime, name: str) -> Namespace:
    registry = Session(runtime, SYSTEM)

    def work() -> Namespace:
        namespace = registry.get(_slot(name))
        if namespace is None:
            namespace = Namespace(new_id(), name, registry.now)
            registry.create(_slot(name), namespace)
        return namespace

    return transact(registry, work, repeatable=True)


def _slot(name: str) -> Slot[Namespace]:
    return Slot("namespaces", name, Namespace)
