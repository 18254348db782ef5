"""Several callers at once, each sending its next request when its last has ended."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles
from typing import NamedTuple

from benchmarks.figures import timed


class Round(NamedTuple):
    rate: float
    median: float
    p99: float


def run_round(callers: Sequence[Callable[[], object]], requests: int, finish: Callable[[], object] = tuple) -> Round:
    times: list[float] = []

    def call(caller: Callable[[], object]) -> None:
        times.extend([timed(caller) for _ in range(requests // len(callers))])

    with ThreadPoolExecutor(len(callers)) as pool:
        seconds = timed(lambda: (list(pool.map(call, callers)), finish()))
    percentiles = quantiles(times, n=100, method="inclusive")
    return Round(len(times) / seconds, percentiles[49], percentiles[98])
