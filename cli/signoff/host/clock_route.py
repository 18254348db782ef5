"""`--test-clock`: time that an administrator can move forward."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import msgspec

from signoff.host.gateway import Reply, json_reply
from signoff.host.installation import Unsettled
from signoff_core.adapters.clock import wall_clock
from signoff_core.adapters.embedded.files import write_durably
from signoff_core.model.errors import InvalidArgument, Unavailable
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth.bearer import authenticate

_MOST_YEARS = 200
_MOST_AHEAD_MS = _MOST_YEARS * 365 * 86_400_000


class MovedClock:
    """Runs like the wall clock, some way ahead of it. The lead is saved, so a restart never turns time back."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._moving = threading.Lock()
        self._ahead = int(file.read_text()) if file.exists() else 0

    def __call__(self) -> int:
        return wall_clock() + self._ahead

    def advance(self, milliseconds: int) -> None:
        with self._moving:
            if self._ahead + milliseconds > _MOST_AHEAD_MS:
                raise InvalidArgument(msg("host.clock_limit", most=_MOST_YEARS))
            if milliseconds:
                write_durably(self._file, str(self._ahead + milliseconds).encode())
                self._ahead += milliseconds


class _Advance(msgspec.Struct, forbid_unknown_fields=True):
    advance_ms: Annotated[int, msgspec.Meta(ge=0)]


def move_clock(
    clock: MovedClock, runtime: Runtime, settle: Callable[[], None], headers: Mapping[str, str], body: bytes
) -> Reply:
    _, caller = authenticate(runtime, {"authorization": headers.get("authorization", "")}, lambda _: None)
    caller.require(Permission.ADMIN)
    try:
        clock.advance(msgspec.json.decode(body, type=_Advance).advance_ms)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InvalidArgument(msg("host.clock_body", text=str(error))) from error
    try:
        settle()
    except Unsettled as error:
        raise Unavailable(msg("host.clock_unsettled", text=str(error))) from error
    return json_reply(200, {"request_id": uuid4().hex, "data": {"now": to_datetime(clock())}})
