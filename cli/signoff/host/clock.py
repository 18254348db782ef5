"""A clock for scenarios and tests."""

from signoff_core.adapters.clock import wall_clock


class SettableClock:
    """Stands still until it is moved."""

    def __init__(self, now: int | None = None) -> None:
        self.now = wall_clock() if now is None else now

    def __call__(self) -> int:
        return self.now

    def advance(self, milliseconds: int) -> None:
        self.now += milliseconds
