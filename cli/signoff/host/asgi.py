"""Puts a blocking request function behind uvicorn."""

import logging
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from signoff.host.batching import Batcher, Unfinished
from signoff.host.gateway import Reply, joined, refusal
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.errors import BodyTooLarge, SignoffError, Unavailable
from signoff_core.model.messages import msg
from signoff_core.ports.table import StoreFault, StoreFull

Responder: TypeAlias = Callable[[str, str, dict[str, str], bytes], Reply]

BODY_BYTES = 32 * 1024 * 1024
"""Above every route's own limit, so that up to here the route refuses in its own words."""

_SHARES_A_SYNC = re.compile(r"/v1/instances|/v1/tasks/[\w/-]+")
"""Starts and task actions change nothing but the table, so they can share a sync if their replies wait for it."""

_log = logging.getLogger(__name__)


class Application:
    """Every call runs in a thread, so that a slow one never holds up the event loop."""

    def __init__(self, respond: Responder, table: SqliteTable | None = None) -> None:
        self._respond = respond
        self._table = table
        self._batcher = Batcher[Reply]()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        body = bytearray()
        while len(body) <= BODY_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        query = scope["query_string"]
        target = (scope["raw_path"] + (query and b"?" + query)).decode(errors="replace")
        reply = await self._batcher.run(partial(self._work, scope["method"], target, scope["headers"], bytes(body)))
        headers = reply.headers if reply.status == 204 else reply.headers | {"content-length": str(len(reply.body))}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": reply.status, "headers": encoded})
        await send({"type": "http.response.body", "body": reply.body})

    def _work(
        self, method: str, target: str, sent: list[tuple[bytes, bytes]], body: bytes
    ) -> Reply | Unfinished[Reply]:
        headers = joined(
            [(name.decode(errors="replace"), value.decode(errors="replace")) for name, value in sent], ", "
        )
        answer = partial(self._answer, method, target, headers, body)
        if self._table and method == "POST" and _SHARES_A_SYNC.fullmatch(target):
            return Unfinished(partial(_once_durable, self._table.deferring_sync(answer)))
        return answer()

    def _answer(self, method: str, target: str, headers: dict[str, str], body: bytes) -> Reply:
        if len(body) > BODY_BYTES:
            return refusal(BodyTooLarge(msg("host.too_large", most=BODY_BYTES)))
        try:
            return self._respond(method, target, headers, body)
        except SignoffError as error:
            return refusal(error)
        except Exception:
            _log.exception("%s %s failed", method, target.partition("?")[0])
            return refusal(SignoffError(msg("host.internal")))


def _once_durable(sync: Callable[[], Reply]) -> Reply:
    try:
        return sync()
    except StoreFault as fault:
        reply = refusal(Unavailable(msg("store.full" if isinstance(fault, StoreFull) else "store.unconfirmed")))
        _log.exception("The sync for call %s failed", reply.headers["x-request-id"])
        return reply
