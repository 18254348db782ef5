"""The time, in milliseconds since the epoch."""

import time


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class SettableClock:
    """Stands still until it is moved."""

    def __init__(self, now: int | None = None) -> None:
        self.now = wall_clock() if now is None else now

    def __call__(self) -> int:
        return self.now

    def advance(self, milliseconds: int) -> None:
        self.now += milliseconds
