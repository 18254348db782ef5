"""Blobs as files, with signed links in the manner of S3's."""

import base64
import hmac
import secrets
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import IO, Literal

import msgspec
from msgspec import Struct

from signoff_core.adapters.embedded.files import write_durably
from signoff_core.ports.blobs import UploadTarget
from signoff_core.ports.table import StoreFull

LINK_PATH = "/_blobs/"


class Permit(Struct, frozen=True, array_like=True):
    method: Literal["GET", "POST"]
    key: str
    expires_at: int
    most_bytes: int = 0
    filename: str = ""


class FileBlobs:
    def __init__(self, folder: Path, origin: str, clock: Callable[[], int]) -> None:
        self._folder = folder
        self._origin = origin
        self._clock = clock
        if not (folder / "link-key").exists():
            write_durably(folder / "link-key", secrets.token_bytes(32))
        self._link_key = (folder / "link-key").read_bytes()

    def put(self, key: str, content: bytes | IO[bytes]) -> None:
        try:
            write_durably(self._path(key), content)
        except OSError as error:
            raise StoreFull(str(error)) from error

    def get(self, key: str) -> bytes | None:
        try:
            return self._path(key).read_bytes()
        except FileNotFoundError:
            return None

    def delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def upload_target(self, key: str, most_bytes: int, seconds: int) -> UploadTarget:
        return UploadTarget(self._link(Permit("POST", key, self._clock() + seconds * 1000, most_bytes)), {"key": key})

    def download_url(self, key: str, filename: str, seconds: int) -> str:
        return self._link(Permit("GET", key, self._clock() + seconds * 1000, filename=filename))

    def permit(self, method: str, path: str) -> Permit | None:
        """What a link allows, unless it was altered or has expired."""
        claim, _, signature = path.removeprefix(LINK_PATH).partition("/")
        if not hmac.compare_digest(signature.encode(), self._sign(claim).encode()):
            return None
        permit = msgspec.json.decode(base64.urlsafe_b64decode(claim), type=Permit)
        return permit if permit.method == method and self._clock() <= permit.expires_at else None

    def _link(self, permit: Permit) -> str:
        claim = base64.urlsafe_b64encode(msgspec.json.encode(permit)).decode()
        return f"{self._origin}{LINK_PATH}{claim}/{self._sign(claim)}"

    def _sign(self, claim: str) -> str:
        return hmac.new(self._link_key, claim.encode(), sha256).hexdigest()

    def _path(self, key: str) -> Path:
        # Named by hash, because a file system may fold case, follows `..`, and cannot hold both `a` and `a/b`.
        name = sha256(key.encode()).hexdigest()
        return self._folder / name[:2] / name
