"""Adapters for one machine: SQLite, files and memory."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from signoff_core.adapters.clock import wall_clock
from signoff_core.adapters.embedded.blobs import FileBlobs
from signoff_core.adapters.embedded.mail import FolderMailer, SmtpMailer
from signoff_core.adapters.embedded.messaging import (
    Backlog,
    MemoryBus,
    MemoryJobRunner,
    MemoryOutboundQueue,
    MemoryQueue,
    MemoryScheduler,
)
from signoff_core.adapters.embedded.stream import StreamedTable
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.adapters.embedded.vault import FileVault
from signoff_core.ports.blobs import Blobs
from signoff_core.ports.runtime import Config, Runtime
from signoff_core.ports.table import WRITE_UNIT_BYTES, Key, Table
from signoff_core.ports.vault import Vault

DATABASE_FILE = "signoff.db"
BLOB_FOLDER = "blobs"
MAIL_FOLDER = "mail"
KEY_FILE = "secret-key"
_SPARE_BYTES = 1024 * 1024
_QUICKER_UNCOMPRESSED = 8192


@dataclass(frozen=True, eq=False)
class EmbeddedRuntime(Runtime):
    """Shows the host what is waiting to be delivered."""

    scheduler: MemoryScheduler
    steps: MemoryQueue
    outbound: MemoryOutboundQueue
    bus: MemoryBus | None
    jobs: MemoryJobRunner
    stream: Backlog[Key]
    store: Table
    """The table without its stream."""


def embedded_runtime(
    directory: Path,
    config: Config | None = None,
    clock: Callable[[], int] = wall_clock,
    *,
    origin: str = "http://127.0.0.1",
    smtp_url: str = "",
    table: Table | None = None,
    blobs: Blobs | None = None,
    vault: Vault | None = None,
    bus: MemoryBus | None = None,
    defers_rows: bool = False,
) -> EmbeddedRuntime:
    """`origin` is where links to blobs point. A given `table`, `blobs` or `vault` replaces that of the directory."""
    config = config or Config()
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    sender = config.mail_from
    mailer = SmtpMailer(smtp_url, sender) if smtp_url else FolderMailer(directory / MAIL_FOLDER, sender)
    store = table or SqliteTable(directory / DATABASE_FILE)
    stream: Backlog[Key] = Backlog()
    steps = MemoryQueue()
    return EmbeddedRuntime(
        table=StreamedTable(store, stream),
        blobs=blobs or FileBlobs(directory / BLOB_FOLDER, origin, clock),
        scheduler=MemoryScheduler(steps),
        steps=steps,
        outbound=MemoryOutboundQueue(),
        bus=bus,
        jobs=MemoryJobRunner(),
        mailer=mailer,
        vault=vault or FileVault(directory / KEY_FILE),
        clock=clock,
        pause=time.sleep,
        config=config,
        stream=stream,
        store=store,
        compresses_above=_QUICKER_UNCOMPRESSED if isinstance(store, SqliteTable) else WRITE_UNIT_BYTES,
        defers_rows=defers_rows,
        is_writable=lambda: (
            shutil.disk_usage(directory).free > _SPARE_BYTES
            and (not isinstance(store, SqliteTable) or store.is_writable())
        ),
    )
