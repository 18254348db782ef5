"""An instance as a whole, read from the table or from the archive, where each is one blob."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, islice, takewhile

import msgspec
from msgspec import Raw, Struct

from signoff_core.engine import deltas
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model import exact
from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.projections.base import ProjectedRow
from signoff_core.services.instances.repository import (
    ATTACHMENTS,
    HISTORY,
    STUBS,
)
from signoff_core.store import codec
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment

_ENTRIES_PER_READ = 20


class DamagedArchive(Unavailable):
    """An archived instance's blob is missing or cannot be read."""


class Bundle(Struct, frozen=True):
    """All of an instance but the content of its attachments, which stays where it is."""

    state: State
    data: Json
    input: Json
    stored_entries: Callable[[], Iterator[Entry]]
    """History may be larger than memory, so it is read afresh each time."""
    attachments: list[Attachment]
    rows: Sequence[ProjectedRow] = ()
    """Its participants' rows. Only an archived bundle has them."""

    @property
    def entries(self) -> Iterator[Entry]:
        return deltas.expanded(self.stored_entries(), self.stored_entries, lambda: self.input)


class _Head(Struct, frozen=True):
    """A blob's first line. Each further line is a history entry."""

    state: Raw
    data: Json
    input: Json
    attachments: list[Attachment]
    rows: list[ProjectedRow]
    entries: list[Raw] = []
    """The first release kept history here."""
    state_format: int = 1
    entry_format: int = 1


def gather(session: Session, instance_id: str) -> Bundle | None:
    """Read the bundle from the table."""
    instance = instances.load(session, instance_id)
    if instance is None:
        return None

    def stored_entries() -> Iterator[Entry]:
        stored = HISTORY.span(instance_id).records(session, _ENTRIES_PER_READ)
        return takewhile(lambda entry: entry.seq <= instance.state.seq, stored)

    attached = list(ATTACHMENTS.span(instance_id).records(session))
    return Bundle(instance.state, instance.data, instances.load_input(session, instance_id), stored_entries, attached)


def anywhere(session: Session, instance_id: str) -> Bundle | None:
    """Read the bundle from the table, or else from the archive."""
    found = gather(session, instance_id)
    return found or (fetch(session, instance_id) if STUBS.get(session, instance_id) else None)


def packed(bundle: Bundle, rows: list[ProjectedRow]) -> bytes:
    state, formats = Raw(exact.dumps(bundle.state)), (codec.format_of(State), codec.format_of(Entry))
    head = _Head(state, bundle.data, bundle.input, bundle.attachments, rows, [], *formats)
    with gzip.GzipFile(fileobj=(content := BytesIO()), mode="wb", mtime=0) as lines:
        lines.writelines(exact.dumps(line) + b"\n" for line in chain([head], bundle.stored_entries()))
    return content.getvalue()


def store(session: Session, instance_id: str, content: bytes) -> None:
    session.runtime.blobs.put(_key(session, instance_id), content)


def fetch(session: Session, instance_id: str) -> Bundle:
    content = session.runtime.blobs.get(_key(session, instance_id)) or b""

    def stored_entries() -> Iterator[Entry]:
        with _reading(instance_id), gzip.open(BytesIO(content)) as lines:
            for entry in chain(head.entries, islice(lines, 1, None)):
                yield codec.from_json(entry, Entry, head.entry_format)

    with _reading(instance_id), gzip.open(BytesIO(content)) as lines:
        head = codec.from_json(lines.readline(), _Head, 1)
        state = codec.from_json(head.state, State, head.state_format)
    return Bundle(state, head.data, head.input, stored_entries, head.attachments, head.rows)


@contextmanager
def _reading(instance_id: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise DamagedArchive(msg("archive.damaged", id=instance_id)) from error


def _key(session: Session, instance_id: str) -> str:
    return f"{session.namespace}/archive/{instance_id}.json.gz"
