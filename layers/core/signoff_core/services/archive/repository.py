"""Where archived instances are kept: one blob for each, which holds its whole bundle."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from signoff_core.engine.events.lifecycle import InstanceCopied, InstanceStarted
from signoff_core.engine.events.tasks import TaskCreated
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model import exact
from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.projections.base import ProjectedRow, by_key
from signoff_core.services.instances.projections.inbox import permanent_rows
from signoff_core.services.instances.repository import (
    ATTACHMENTS,
    BY_BUSINESS_KEY,
    COPIES,
    OTHER_TASKS,
    STUBS,
    TaskRow,
    hashed,
)
from signoff_core.store import codec
from signoff_core.store.items import Items
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment

Place: TypeAlias = tuple[Items[Any], tuple[object, ...]]
"""A kind of record and the ids of one."""


class Bundle(Struct, frozen=True):
    """All of an instance but the content of its attachments, which stays where it is."""

    state: State
    data: Json
    input: Json
    entries: list[Entry]
    attachments: list[Attachment]
    rows: list[ProjectedRow] = []
    """Its participants' rows. Only an archived bundle has them."""
    format: int = 1
    state_format: int = 1
    entry_format: int = 1


class _Undecoded(Struct):
    """A bundle's parts that have formats of their own."""

    state: Raw
    entries: list[Raw]
    format: int
    state_format: int = 1
    entry_format: int = 1


def gather(session: Session, instance_id: str) -> Bundle | None:
    """Read the bundle from the table."""
    instance = instances.load(session, instance_id)
    if instance is None:
        return None
    entries = [entry for entry in instances.entries(session, instance_id) if entry.seq <= instance.state.seq]
    attached = list(ATTACHMENTS.span(instance_id).records(session))
    return Bundle(instance.state, instance.data, instances.load_input(session, instance_id), entries, attached)


def anywhere(session: Session, instance_id: str) -> Bundle | None:
    """Read the bundle from the table, or else from the archive."""
    found = gather(session, instance_id)
    return found or (fetch(session, instance_id) if STUBS.get(session, instance_id) else None)


def store(session: Session, bundle: Bundle) -> None:
    bundle = replace(bundle, state_format=codec.format_of(State), entry_format=codec.format_of(Entry))
    session.runtime.blobs.put(_key(session, bundle.state.header.id), gzip.compress(exact.dumps(bundle), mtime=0))


def fetch(session: Session, instance_id: str) -> Bundle:
    content = session.runtime.blobs.get(_key(session, instance_id))
    try:
        parts = msgspec.json.decode(gzip.decompress(content or b""), type=dict[str, Raw])
        stored = codec.from_json(exact.dumps(parts), _Undecoded, 1)
        state = codec.from_json(stored.state, State, stored.state_format)
        entries = [codec.from_json(entry, Entry, stored.entry_format) for entry in stored.entries]
        return codec.from_json(exact.dumps(parts | {"state": state, "entries": entries}), Bundle, stored.format)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise Unavailable(msg("archive.damaged", id=instance_id)) from error


def _key(session: Session, instance_id: str) -> str:
    return f"{session.namespace}/archive/{instance_id}.json.gz"


def participant_rows(session: Session, bundle: Bundle) -> list[ProjectedRow]:
    """Return the rows as they are stored. The history gives those that an effect has yet to write."""
    state = bundle.state
    found = by_key(permanent_rows(state, instances.process_of(session, state), bundle.entries, {}))
    places = list(participant_keys(state.header.id, bundle.entries))
    for items, ids in places:
        items.prefetch(session, *ids)
    stored = (ProjectedRow.of(items, row, *ids) for items, ids in places if (row := items.get(session, *ids)))
    found |= by_key(row for row in stored if not isinstance(row.record, TaskRow) or row.record.outcome)
    return list(found.values())


def participant_keys(instance_id: str, entries: Iterable[Entry]) -> Iterator[Place]:
    for event in (event for entry in entries for event in entry.events):
        match event:
            case TaskCreated():
                yield OTHER_TASKS, (event.assignee, instance_id, event.task)
            case InstanceCopied():
                yield COPIES, (event.user, instance_id, event.node_id or "")
            case InstanceStarted() if event.header.business_key is not None:
                yield BY_BUSINESS_KEY, (hashed(event.header.business_key), instance_id)
