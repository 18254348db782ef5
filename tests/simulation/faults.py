"""What can go wrong, and how often it does in one run."""

from collections import Counter
from enum import StrEnum


class Fault(StrEnum):
    LANDED = "write landed but reported an error"
    FAILED = "write failed with an error"
    CONFLICT = "transaction conflict"
    THROTTLE = "throttled call"
    CRASH = "crash between port calls"
    SLOW_READ = "read of several items overtaken by other callers"
    REFUSED = "queue, scheduler, bus, job runner or blob error"
    LOST = "lost delivery"
    REPEATED = "repeated delivery"
    REORDERED = "reordered delivery"
    TWIN = "command sent twice at once"
    JUMP = "clock jump forward"
    SKEW = "clock jump backward"


_USUAL_RATES = {
    Fault.LANDED: 0.08,
    Fault.FAILED: 0.04,
    Fault.CONFLICT: 0.05,
    Fault.THROTTLE: 0.015,
    Fault.CRASH: 0.015,
    Fault.SLOW_READ: 0.3,
    Fault.REFUSED: 0.06,
    Fault.LOST: 0.12,
    Fault.REPEATED: 0.12,
    Fault.REORDERED: 0.4,
    Fault.TWIN: 0.1,
    Fault.JUMP: 0.25,
    Fault.SKEW: 0.03,
}


class Crash(BaseException):
    """The process dies, so no handler can catch it."""


class Weather:
    """Each run leaves some faults out and doubles others: with all of them at once, one hides another."""

    def __init__(self, random):
        self.random = random
        self.stormy = False
        self.counts = Counter()
        self._rates = {fault: rate * random.choice([0, 1, 1, 2]) for fault, rate in _USUAL_RATES.items()}

    def strikes(self, fault):
        struck = self.stormy and self.random.random() < self._rates[fault]
        if struck:
            self.counts["fault", fault.value] += 1
        return struck
