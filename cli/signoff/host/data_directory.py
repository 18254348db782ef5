"""The folder that holds one embedded installation."""

import fcntl
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from signoff.host.errors import HostError
from signoff_core.adapters.embedded import BLOB_FOLDER, DATABASE_FILE
from signoff_core.adapters.embedded.files import UNFINISHED_SUFFIX, write_durably
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import namespaces, tokens

DEFAULT_NAMESPACE = "default"
TOKEN_FILE = "admin-token"

_LOCK_FILE = "host.lock"


@contextmanager
def sole_host(directory: Path) -> Iterator[None]:
    """The system drops the lock with the process, however that ends."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (directory / _LOCK_FILE).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HostError(f"Another host is serving {directory}. Stop it, or give this one its own --data") from None
        yield


def admin_token(directory: Path, runtime: Runtime) -> tokens.BearerToken:
    """The saved token, or a new one where there is none for this store."""
    file = directory / TOKEN_FILE
    saved = tokens.parse(file.read_text().strip()) if file.exists() else None
    namespace = namespaces.find(runtime, DEFAULT_NAMESPACE)
    if saved and namespace and saved.namespace == namespace.id:
        return saved
    write_durably(file, namespaces.bootstrap(runtime, DEFAULT_NAMESPACE, Permission).encode())
    return admin_token(directory, runtime)


def back_up(directory: Path, destination: Path) -> None:
    """Copy the data as of one moment, while a host may be serving it. The copy is itself a data directory."""
    if not (directory / DATABASE_FILE).is_file():
        raise HostError(f"{directory} holds no Signoff data. Name the data directory with --data")
    if destination.exists():
        raise HostError(f"{destination} exists. A backup goes into a new folder")
    if destination.resolve().is_relative_to(directory.resolve()):
        raise HostError(f"{destination} is inside the data directory. Put the backup elsewhere")
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, suffix=UNFINISHED_SUFFIX) as scratch:
        copy = Path(scratch, "copy")
        copy.mkdir(mode=0o700)
        # Blobs are copied on both sides of the snapshot, so it misses none that is added or deleted meanwhile.
        _copy_new_files(directory, copy)
        with (
            closing(sqlite3.connect(directory / DATABASE_FILE)) as source,
            closing(sqlite3.connect(copy / DATABASE_FILE)) as target,
        ):
            source.backup(target)
        _copy_new_files(directory, copy)
        copy.rename(destination)


def _copy_new_files(directory: Path, copy: Path) -> None:
    for file in [*directory.iterdir(), *(directory / BLOB_FOLDER).rglob("*")]:
        if not file.is_file() or file.name.startswith((DATABASE_FILE, _LOCK_FILE)) or file.suffix == UNFINISHED_SUFFIX:
            continue
        target = copy / file.relative_to(directory)
        target.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            if not target.exists() or target.stat().st_mtime_ns != file.stat().st_mtime_ns:
                shutil.copy2(file, target)
