"""Writing a file so that a crash leaves the old content or the new."""

import os
import tempfile
from pathlib import Path

UNFINISHED_SUFFIX = ".part"


def write_durably(path: Path, content: bytes) -> None:
    """Only the owner may read the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=UNFINISHED_SUFFIX, delete=False) as unfinished:
        unfinished.write(content)
        unfinished.flush()
        os.fsync(unfinished.fileno())
    Path(unfinished.name).replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
