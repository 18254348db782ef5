"""Effort is counted, not timed, so that a graph gets the same answer on every machine."""

from dataclasses import dataclass


class Exhausted(Exception):
    pass


@dataclass(slots=True)
class Budget:
    left: int

    def spend(self, effort: int) -> None:
        self.left -= effort
        if self.left < 0:
            raise Exhausted
