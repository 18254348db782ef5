"""A measured figure, and ways to take one on a noisy machine."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

ROUNDS = 7


@dataclass(frozen=True)
class Figure:
    measure: str
    ours: str
    peer: str = ""
    ratio: str = ""
    budget: str = ""
    met: bool | None = None
    """None where there is no budget."""


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turns(
    *contenders: Callable[[], float], rounds: int = ROUNDS, average: Callable[[Sequence[float]], float] = median
) -> list[float]:
    """The average of each, after a round to warm up. They take turns, so that noise falls on all alike."""
    results = [[contender() for contender in contenders] for _ in range(rounds + 1)]
    return [average(column) for column in zip(*results[1:], strict=True)]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms" if seconds < 0.1 else f"{seconds * 1000:.0f} ms"
