"""The console's files as HTTP replies, for the embedded host and for a stack that has no CloudFront."""

import gzip
import mimetypes
import re
from collections.abc import Callable
from typing import Any

from signoff_core.http.api import Api
from signoff_core.http.replies import File, file_response, json_response
from signoff_core.model.errors import Unavailable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.ports.table import StoreFault
from signoff_core.store.ids import new_id
from signoff_core.telemetry import log

INDEX = "index.html"

_NAME = re.compile(r"index\.html|assets(?:/[\w-][\w.-]{0,200}){1,4}", re.ASCII)
# A browser runs a module only under the right type, and not every system's table has these.
_TYPES = {"js": "text/javascript", "mjs": "text/javascript", "wasm": "application/wasm", "woff2": "font/woff2"}


def file_name(path: str) -> str:
    return path.removeprefix("/") or INDEX


def content_type(name: str) -> str:
    return _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0] or "application/octet-stream"


def cache_control(name: str) -> str:
    """Files under `assets/` have their hash in their name."""
    return "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"


def page_headers(name: str, policy: str) -> dict[str, str]:
    return {
        "cache-control": cache_control(name),
        "content-security-policy": policy,
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
    }


class ApiWithConsole(Api):
    """Also serves the console's files, which `read` gives by name."""

    def __init__(self, read: Callable[[str], bytes | None], policy: str) -> None:
        super().__init__()
        self._read = read
        self._policy = policy

    def __call__(self, event: JsonObject, context: Any) -> JsonObject:
        name = file_name(event["rawPath"])
        wanted = event["requestContext"]["http"]["method"] in {"GET", "HEAD"} and _NAME.fullmatch(name)
        try:
            content = self._read(name) if wanted else None
        except StoreFault:
            log().exception("console file unreadable", request_id=(request_id := new_id()))
            return json_response(503, self.dialect.failure(request_id, Unavailable(msg("http.store_silent"))), {})
        if content is None:
            return super().__call__(event, context)
        headers = page_headers(name, self._policy)
        headers |= {"strict-transport-security": "max-age=31536000", "vary": "accept-encoding"}
        if "gzip" in (event.get("headers") or {}).get("accept-encoding", ""):
            content, headers["content-encoding"] = gzip.compress(content, 3), "gzip"
        return file_response(File(content, content_type(name)), headers)
