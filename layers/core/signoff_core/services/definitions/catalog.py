"""Published versions, compiled once per container."""

import hashlib
from threading import Lock

from cachetools import LRUCache, cached
from msgspec import Struct

from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument, NotFound, Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.specification import Frozen, digest, read_specification
from signoff_core.ports.table import Contention
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.services.definitions.repository import DEFINITIONS, VERSIONS, Version
from signoff_core.store.session import Session

# Counted in stored text, of which a compiled version takes some ten to twenty times as much memory.
CACHE_BYTES = 3 * 1024 * 1024


class UnusableVersion(Unavailable):
    """A stored version has been altered, or this release cannot read or compile it."""


class Published(Struct, frozen=True):
    id: str
    definition_id: str
    version: str
    document: JsonObject
    digest: str
    frozen: Frozen
    process: Process
    stored_bytes: int = 0


@cached(
    LRUCache(CACHE_BYTES, getsizeof=lambda published: published.stored_bytes),
    key=lambda session, definition_id, version: (session.namespace, definition_id, version),
    lock=Lock(),
)
def load(session: Session, definition_id: str, version: str) -> Published:
    """A version never changes, so the result is shared between threads and calls. Change nothing in it."""
    stored = read(session, definition_id, version)
    process, problems = compile_process(read_specification(stored.document), stored.frozen)
    if problems:
        raise UnusableVersion(msg("definition.cannot_run", version=version, problem=problems[0].msg))
    size = len(exact.dumps(stored))
    return Published(stored.id, definition_id, version, stored.document, stored.digest, stored.frozen, process, size)


def read(session: Session, definition_id: str, version: str) -> Version:
    """Read a version from the store and verify its digests."""
    stored = stored_version(session, definition_id, version)
    if stored is None:
        raise NotFound(msg("definition.no_version", version=version[: limits.ID_CHARACTERS]))
    return stored


def stored_version(session: Session, definition_id: str, version: str) -> Version | None:
    stored = VERSIONS.get(session, definition_id, version) if 0 < len(version) <= limits.ID_CHARACTERS else None
    if stored is None:
        definition = DEFINITIONS.get(session, definition_id)
        if definition and definition.latest_version == version:
            raise Contention("Half of a publication is visible")
        return None
    if digest(stored.document) != stored.digest or frozen_digest(stored.frozen) != stored.frozen_digest:
        raise UnusableVersion(msg("definition.version_altered", version=version))
    try:
        read_specification(stored.document)
    except InvalidArgument as error:
        raise UnusableVersion(msg("definition.cannot_read", version=version)) from error
    return stored


def frozen_digest(frozen: Frozen) -> str:
    return hashlib.sha256(exact.canonical(exact.to_json(frozen))).hexdigest()
