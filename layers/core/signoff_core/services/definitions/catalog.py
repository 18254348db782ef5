"""Published versions, compiled once per container."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass
from threading import Lock

from signoff_core.model import exact, limits
from signoff_core.model.errors import InvalidArgument, NotFound, Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.specification import Frozen, digest, read_specification
from signoff_core.ports.table import Contention
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process
from signoff_core.services.definitions.records import Version, definition_slot, version_slot
from signoff_core.store.session import Session

# Counted in stored text, of which a compiled version takes some ten to twenty times as much memory.
CACHE_BYTES = 3 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Published:
    id: str
    definition_id: str
    version: str
    document: JsonObject
    digest: str
    frozen: Frozen
    process: Process


class _Cache:
    """Drops the least recently used. A version never changes, so nothing in it can be stale."""

    def __init__(self) -> None:
        self._entries: OrderedDict[tuple[str, ...], tuple[Published, int]] = OrderedDict()
        self._weight = 0
        self._lock = Lock()

    def get(self, key: tuple[str, ...]) -> Published | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def add(self, key: tuple[str, ...], published: Published, weight: int) -> None:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = published, weight
                self._weight += weight
            while self._weight > CACHE_BYTES:
                self._weight -= self._entries.popitem(last=False)[1][1]


_cache = _Cache()


def load(session: Session, definition_id: str, version: str) -> Published:
    """Shared between threads and calls: change nothing in it."""
    key = (session.namespace, definition_id, version)
    if published := _cache.get(key):
        return published
    stored = read(session, definition_id, version)
    process, problems = compile_process(read_specification(stored.document), stored.frozen)
    if problems:
        raise Unavailable(msg("definition.cannot_run", version=version, problem=problems[0].msg))
    published = Published(stored.id, definition_id, version, stored.document, stored.digest, stored.frozen, process)
    _cache.add(key, published, len(exact.dumps(stored)))
    return published


def read(session: Session, definition_id: str, version: str) -> Version:
    """From the store, and verified."""
    stored = stored_version(session, definition_id, version)
    if stored is None:
        raise NotFound(msg("definition.no_version", version=version[: limits.ID_CHARACTERS]))
    return stored


def stored_version(session: Session, definition_id: str, version: str) -> Version | None:
    stored = session.get(version_slot(definition_id, version)) if 0 < len(version) <= limits.ID_CHARACTERS else None
    if stored is None:
        definition = session.get(definition_slot(definition_id))
        if definition and definition.latest_version == version:
            raise Contention("Half of a publication is visible")
        return None
    if digest(stored.document) != stored.digest or frozen_digest(stored.frozen) != stored.frozen_digest:
        raise Unavailable(msg("definition.version_altered", version=version))
    try:
        read_specification(stored.document)
    except InvalidArgument as error:
        raise Unavailable(msg("definition.cannot_read", version=version)) from error
    return stored


def frozen_digest(frozen: Frozen) -> str:
    return hashlib.sha256(exact.canonical(exact.to_json(frozen))).hexdigest()
