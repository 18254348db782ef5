"""Puts a blocking request function behind uvicorn."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

from signoff.host.gateway import Reply, joined, refusal
from signoff_core.model.errors import BodyTooLarge, SignoffError
from signoff_core.model.messages import msg

Responder: TypeAlias = Callable[[str, str, dict[str, str], bytes], Reply]

BODY_BYTES = 32 * 1024 * 1024
"""Above every route's own limit, so that up to here the route refuses in its own words."""

# A command that lost a race holds its thread while it waits to try again.
_THREADS = 32

_log = logging.getLogger(__name__)


class Application:
    """Every call runs in a thread, so that a slow one never holds up the event loop."""

    def __init__(self, respond: Responder) -> None:
        self._respond = respond
        self._pool = ThreadPoolExecutor(_THREADS, "request")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        body = bytearray()
        while len(body) <= BODY_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        target = _text(scope["raw_path"] + (b"?" + scope["query_string"] if scope["query_string"] else b""))
        call = scope["method"], target, joined(((_text(name), _text(value)) for name, value in scope["headers"]), ", ")
        reply = await asyncio.get_running_loop().run_in_executor(self._pool, self._answer, *call, bytes(body))
        headers = reply.headers if reply.status == 204 else reply.headers | {"content-length": str(len(reply.body))}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": reply.status, "headers": encoded})
        await send({"type": "http.response.body", "body": reply.body})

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


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace")
