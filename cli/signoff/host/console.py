"""Serves the built console, under the policy that CloudFront sends on AWS."""

import mimetypes
import os
from collections.abc import Iterable
from pathlib import Path

from signoff.host.assets import CONSOLE
from signoff.host.gateway import Reply
from signoff.host.template import template

NOT_BUILT = (
    "The console was not built, which needs Node.js 20.19 or later. The API works without it. "
    "Install Node.js, then run `make setup` in a checkout, or install Signoff again."
)


def console_folder() -> Path:
    return Path(os.environ.get("SIGNOFF_CONSOLE_DIR") or CONSOLE)


def security_policy(origins: Iterable[str]) -> str:
    """`origins` are where the page may send requests, besides its own."""
    config = template()["Resources"]["ConsoleHeaders"]["Properties"]["ResponseHeadersPolicyConfig"]
    on_aws: str = config["SecurityHeadersConfig"]["ContentSecurityPolicy"]["ContentSecurityPolicy"]["Fn::Sub"]
    common, directive, _ = on_aws.partition("connect-src 'self'")
    return " ".join([common + directive, *origins])


def cache_control(name: str) -> str:
    """Files under `assets/` have their hash in their name."""
    return "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"


def content_type(name: str) -> str:
    return mimetypes.guess_type(name)[0] or "application/octet-stream"


def built_files(folder: Path) -> dict[str, Path]:
    return {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}


class Console:
    def __init__(self, folder: Path, origins: Iterable[str]) -> None:
        self._files = built_files(folder)
        self._headers = {
            "content-security-policy": security_policy(origins),
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
        }

    @property
    def is_built(self) -> bool:
        return "index.html" in self._files

    def page(self, path: str) -> Reply | None:
        name = path.removeprefix("/") or "index.html"
        if (file := self._files.get(name)) and file.exists():
            headers = {"content-type": content_type(name), "cache-control": cache_control(name)}
            return Reply(200, self._headers | headers, file.read_bytes())
        if name == "index.html":
            return Reply(200, self._headers | {"content-type": "text/plain; charset=utf-8"}, NOT_BUILT.encode())
        return None
