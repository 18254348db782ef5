"""One whole Signoff, with no socket and no thread of its own."""

from collections.abc import Mapping
from typing import Any

from signoff.host.blob_links import follow_link
from signoff.host.gateway import Reply, http_event, http_reply
from signoff.host.lambdas import Context, handler_of, keep_quiet
from signoff.host.triggers import Triggers
from signoff_core.adapters.embedded import EmbeddedRuntime
from signoff_core.adapters.embedded.blobs import LINK_PATH, FileBlobs
from signoff_core.adapters.embedded.table import SqliteTable

_MOST_SWEEPS = 100


class Unsettled(Exception):
    """Something that is due fails every time it is delivered."""


class Installation:
    def __init__(self, runtime: EmbeddedRuntime) -> None:
        keep_quiet()
        self.runtime = runtime
        self.triggers = Triggers(runtime, self.invoke)

    def invoke(self, function: str, event: Any) -> Any:
        return handler_of(function)(event, Context(function, self.runtime))

    def request(self, method: str, target: str, headers: Mapping[str, str] | None = None, body: bytes = b"") -> Reply:
        """`target` is the path and query, percent-encoded as on the wire."""
        headers = {name.lower(): value for name, value in (headers or {}).items()}
        if target.startswith(LINK_PATH) and isinstance(self.runtime.blobs, FileBlobs):
            return follow_link(self.runtime.blobs, method, target, headers, body)
        return http_reply(self.invoke(*http_event(method, target, headers, body, self.runtime.clock())))

    def settle(self) -> None:
        """Run everything that is due, and all that follows from it."""
        for _ in range(_MOST_SWEEPS):
            self.triggers.drain()
            if not self.triggers.sweep():
                return
        raise Unsettled(f"work is still due after {_MOST_SWEEPS} sweeps; the log says what fails")

    def close(self) -> None:
        if isinstance(self.runtime.store, SqliteTable):
            self.runtime.store.close()
