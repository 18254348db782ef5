"""An export's parts and its file, in the blob store. All are deleted a week after it starts."""

import gzip
from collections.abc import Iterator
from tempfile import TemporaryFile

from msgspec import Struct

from signoff_core.model.errors import NotFound
from signoff_core.model.messages import msg
from signoff_core.model.times import DAY, to_datetime
from signoff_core.services.common.runner import repeatable
from signoff_core.services.exports import evidence, tables
from signoff_core.services.exports.repository import EXPORTS, Export
from signoff_core.services.resources import downloads
from signoff_core.store.session import Session
from signoff_core.wire.jobs import ExportDownload, ExportJob

KEPT_MS = 7 * DAY
_DELETES_PER_EFFECT = 500


class DiscardExport(Struct, frozen=True, tag="discard-export", tag_field="kind"):
    job_id: str
    first_part: int = 0


def begin(session: Session, job_id: str) -> None:
    EXPORTS.create(session, Export(), job_id)
    session.dispatch(f"export|{job_id}", DiscardExport(job_id), session.now + KEPT_MS)


def require(session: Session, job_id: str) -> Export:
    export = EXPORTS.get(session, job_id)
    if export is None:
        raise NotFound(msg("export.expired", kept=KEPT_MS))
    return export


def add_part(session: Session, job_id: str, export: Export, content: bytes) -> None:
    """A batch that runs again overwrites its own part, since the count commits with the job's cursor."""
    session.runtime.blobs.put(_key(session, job_id, export.parts), gzip.compress(content, 1))
    export.parts += 1
    EXPORTS.save(session, export, job_id)


def join(session: Session, job_id: str, request: ExportJob, export: Export) -> None:
    def parts() -> Iterator[bytes]:
        for number in range(export.parts):
            content = session.runtime.blobs.get(_key(session, job_id, number))
            if content is None:
                raise NotFound(msg("export.expired", kept=KEPT_MS))
            yield gzip.decompress(content)

    with TemporaryFile() as file:
        if request.of == "evidence":
            evidence.join(file, parts())
        else:
            tables.join(file, request, export, parts)
        file.seek(0)
        session.runtime.blobs.put(_key(session, job_id, "file"), file)


def link(session: Session, job_id: str, request: ExportJob, started_at: int) -> ExportDownload:
    require(session, job_id)
    filename = f"{request.of}-{to_datetime(started_at):%Y-%m-%d}.{request.format}"
    return ExportDownload(
        session.runtime.blobs.download_url(_key(session, job_id, "file"), filename, downloads.LINK_SECONDS), filename
    )


@repeatable
def discard(session: Session, effect: DiscardExport) -> None:
    job_id, export = effect.job_id, EXPORTS.get(session, effect.job_id)
    if export is None:
        return
    # A batch that never committed may have left one more part.
    until = min(effect.first_part + _DELETES_PER_EFFECT, export.parts + 1)
    for name in ("file", *range(effect.first_part, until)):
        session.runtime.blobs.delete(_key(session, job_id, name))
    if until > export.parts:
        EXPORTS.delete(session, job_id, guarded=True)
    else:
        session.dispatch(f"export|{job_id}|{until}", DiscardExport(job_id, until))


def _key(session: Session, job_id: str, name: object) -> str:
    return downloads.key_of(session, f"{job_id}.{name}")
