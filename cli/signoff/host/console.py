"""Serves the built console, under the policy that CloudFront sends on AWS."""

import gzip
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from signoff.host.assets import CONSOLE
from signoff.host.gateway import Reply
from signoff.host.template import template
from signoff_core.http.console import INDEX, content_type, file_name, page_headers

NOT_BUILT = (
    "The console was not built, which needs Node.js 20.19 or later. The API works without it. "
    "Install Node.js, then run `make setup` in a checkout, or install Signoff again."
)


def console_folder() -> Path:
    return Path(os.environ.get("SIGNOFF_CONSOLE_DIR") or CONSOLE)


def security_policy(origins: Iterable[str]) -> str:
    """`origins` are where the page may send requests, besides its own."""
    return " ".join([template()["Mappings"]["Console"]["Headers"]["Policy"], *origins])


def built_files(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}


@lru_cache(maxsize=256)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, 6)


class Console:
    def __init__(self, folder: Path, origins: Iterable[str]) -> None:
        self._files = built_files(folder)
        self._policy = security_policy(origins)

    @property
    def is_built(self) -> bool:
        return INDEX in self._files

    def page(self, path: str, accepted_encodings: str = "") -> Reply | None:
        name = file_name(path)
        if (file := self._files.get(name)) and file.exists():
            kind, content = content_type(name), file.read_bytes()
        elif name == INDEX:
            kind, content = "text/plain; charset=utf-8", NOT_BUILT.encode()
        else:
            return None
        headers = page_headers(name, self._policy) | {"content-type": kind, "vary": "accept-encoding"}
        if "gzip" in accepted_encodings:
            content, headers["content-encoding"] = _compressed(content), "gzip"
        return Reply(200, headers, content)
