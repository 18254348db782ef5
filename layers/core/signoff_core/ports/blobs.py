"""Files: packages, attachments and archives."""

from typing import IO, Protocol

from msgspec import Struct


class UploadTarget(Struct, frozen=True):
    """POST a multipart form to `url`, with `fields` first and then the content as `file`."""

    url: str
    fields: dict[str, str]


class Blobs(Protocol):
    """A key is segments of ASCII letters, digits, `.`, `-` and `_`, joined by `/`; the first is the namespace id."""

    def put(self, key: str, content: bytes | IO[bytes]) -> None:
        """A file is read from its present position, a piece at a time."""

    def get(self, key: str) -> bytes | None: ...

    def delete(self, key: str) -> None:
        """Deleting what is not there succeeds."""

    def upload_target(self, key: str, most_bytes: int, seconds: int) -> UploadTarget:
        """Lets whoever holds it write the key, perhaps more than once, until it expires."""

    def download_url(self, key: str, filename: str, seconds: int) -> str:
        """Serves the blob as a download, never as a page."""
