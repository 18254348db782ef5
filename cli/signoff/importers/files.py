"""Reading a file that is to be imported."""

from pathlib import Path

from signoff_core.model.errors import InvalidArgument
from signoff_core.sheets.sources import Source, sources_of

FILE_BYTES = 256 * 1024 * 1024


def load(path: Path, encoding: str | None = None) -> list[Source]:
    """The file is read once, since it may be a pipe."""
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise InvalidArgument(f"Cannot read {path}: {error.strerror}") from None
    if len(content) > FILE_BYTES:
        raise InvalidArgument(f"{path.name} passes the limit of {FILE_BYTES // 1024**2} MiB")
    return sources_of(path.name, content, encoding)
