"""Writing a file so that a crash leaves the old content or the new."""

import fcntl
import os
import shutil
import tempfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

UNFINISHED_SUFFIX = ".part"


def write_durably(path: Path, content: bytes | IO[bytes]) -> None:
    """Only the owner may read the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(UNFINISHED_SUFFIX, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as unfinished:
            shutil.copyfileobj(BytesIO(content) if isinstance(content, bytes) else content, unfinished)
            unfinished.flush()
            _sync(descriptor)
        Path(name).replace(path)
    except OSError:
        # On a full disk, the part that was written holds the last of the space.
        Path(name).unlink(missing_ok=True)
        raise
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        _sync(folder)
    finally:
        os.close(folder)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS that leaves the data in the drive's cache. Some file systems cannot do more.
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):
            fcntl.fcntl(descriptor, full)
