"""Matching the patterns in people's schemas, under a time limit."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

MATCHING_SECONDS = 0.5
_PART = re.compile(r"\[\^?\]?(?:\\.|[^\]])*\]|\\.|\$", re.DOTALL)
_MULTILINE = re.compile(r"\(\?[a-z]*m[a-z]*[):]")

_seconds_left: ContextVar[list[float] | None] = ContextVar("matching_seconds", default=None)


@contextmanager
def shared_time_limit() -> Iterator[None]:
    """Make all the matches inside share one limit, so that a table's rows cannot multiply it."""
    mark = _seconds_left.set([MATCHING_SECONDS])
    try:
        yield
    finally:
        _seconds_left.reset(mark)


def search(pattern: str, text: str) -> bool:
    compiled, left = _compiled(pattern), _seconds_left.get() or [MATCHING_SECONDS]
    began = time.thread_time()
    try:
        # `concurrent` lets other threads run during a long match.
        return compiled.search(text, timeout=max(left[0], 0.001), concurrent=len(text) > 16) is not None
    except TimeoutError:
        raise InvalidArgument(msg("schema.pattern_slow", pattern=pattern[:200])) from None
    finally:
        left[0] -= time.thread_time() - began


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> Any:
    r"""As in JSON Schema, `\d` is an ASCII digit, and `$` does not match before a final line break."""
    import regex

    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("["):
            return re.sub(r"\\.", lambda escape: _IN_CLASS.get(escape[0], escape[0]), part[0], flags=re.DOTALL)
        return part[0] if part[0] == "$" and _MULTILINE.search(pattern) else _OUTSIDE_CLASS.get(part[0], part[0])

    return regex.compile(_PART.sub(translated, pattern))


_OUTSIDE_CLASS = {"$": r"\Z", r"\d": "[0-9]", r"\D": "[^0-9]"}
_IN_CLASS = {r"\d": "0-9", r"\D": r"\x00-/:-\U0010ffff"}
