"""What an archived request is made of."""

import gzip
import zlib
from decimal import Decimal

import msgspec
from msgspec import Struct

from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model import exact
from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.services.requests import attaching, slots, storage
from signoff_core.services.requests.rows import LastingRow
from signoff_core.store import codec
from signoff_core.store.session import Session
from signoff_core.wire.attachments import Attachment


class Dossier(Struct, frozen=True):
    """All of a request but the content of its attachments, which stays where it is."""

    state: State
    data: Json
    input: Json
    entries: list[Entry]
    attachments: list[Attachment]
    rows: list[LastingRow] = []
    """Its participants' rows. Only an archived dossier has them."""
    format: int = codec.FORMAT


def gather(session: Session, instance_id: str) -> Dossier | None:
    """From the table."""
    request = storage.load(session, instance_id)
    if request is None:
        return None
    entries = [entry for entry in storage.entries(session, instance_id) if entry.seq <= request.state.seq]
    attached = [row.record for row in session.walk(attaching.attached_to(instance_id), Attachment)]
    return Dossier(request.state, request.data, storage.load_input(session, instance_id), entries, attached)


def anywhere(session: Session, instance_id: str) -> Dossier | None:
    """From the table, else from the archive."""
    found = gather(session, instance_id)
    return found or (fetch(session, instance_id) if session.get(slots.stub_slot(instance_id)) else None)


def store(session: Session, dossier: Dossier) -> None:
    session.runtime.blobs.put(_key(session, dossier.state.header.id), gzip.compress(exact.dumps(dossier), mtime=0))


def fetch(session: Session, instance_id: str) -> Dossier:
    content = session.runtime.blobs.get(_key(session, instance_id))
    try:
        dossier = msgspec.json.Decoder(Dossier, float_hook=Decimal).decode(gzip.decompress(content or b""))
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise Unavailable(msg("archive.damaged", id=instance_id)) from error
    if dossier.format != codec.FORMAT:
        raise Unavailable(msg("archive.newer_format", format=dossier.format))
    return dossier


def _key(session: Session, instance_id: str) -> str:
    return f"{session.namespace}/archive/{instance_id}.json.gz"
