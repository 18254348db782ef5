"""The ports, as unreliable as their contracts allow."""

from functools import partial

from signoff_core.ports.table import Contention, StoreFault
from signoff_core.store.spans import Span
from tests.simulation.faults import Crash, Fault


class Port:
    def __init__(self, inner, weather, stage):
        self.inner, self.weather, self.stage = inner, weather, stage

    def between_calls(self):
        self.stage.offer_turn()
        if self.weather.strikes(Fault.CRASH):
            raise Crash


class UnreliablePort(Port):
    """Any port but the table. An error may come before the call has its effect, or after."""

    def __init__(self, inner, weather, stage, error):
        super().__init__(inner, weather, stage)
        self._error = error

    def __getattr__(self, method):
        return partial(self._call, getattr(self.inner, method))

    def _call(self, method, *arguments):
        self.between_calls()
        if not self.weather.strikes(Fault.REFUSED):
            return method(*arguments)
        if self.weather.random.random() < 0.5:
            method(*arguments)
        raise self._error("simulated")


class UnreliableTable(Port):
    def __init__(self, inner, weather, stage, ledger):
        super().__init__(inner, weather, stage)
        self._ledger = ledger

    def batch_get(self, keys):
        self._admit()
        before = self.inner.batch_get(keys)
        if len(keys) < 2 or not self._overtaken():
            return before
        later = self.inner.batch_get(keys)
        changed = [key for key in keys if before.get(key) != later.get(key)]
        early = self.weather.random.sample(changed, len(changed) // 2)
        seen = {key: (before if key in early else later).get(key) for key in keys}
        return self._noting_tears({key: item for key, item in seen.items() if item}, before, later)

    def query(self, span, limit):
        self._admit()
        before = self.inner.query(span, limit)
        if len(before) < 2 or not self._overtaken():
            return before
        head = before[: self.weather.random.randrange(1, len(before))]
        rest = self.inner.query(Span(span, object).after(head[-1].key.sk).range, limit - len(head))
        return self._noting_tears(head + rest, before, self.inner.query(span, limit))

    def query_index(self, index, span, limit):
        self._admit()
        return self.inner.query_index(index, span, limit)

    def transact(self, writes):
        self._admit()
        if self.weather.strikes(Fault.CONFLICT):
            raise Contention("simulated")
        if self.weather.strikes(Fault.FAILED):
            raise StoreFault("simulated")
        try:
            self.inner.transact(writes)
        except Contention:
            self.weather.counts["fault", "race lost to another caller"] += 1
            raise
        self._ledger.note(writes)
        # A commit is often a function's last port call, and it can still die before it answers.
        self.between_calls()
        if self.weather.strikes(Fault.LANDED):
            raise StoreFault("simulated")

    def batch_write(self, writes):
        for write in writes:
            self.transact([write])

    def _admit(self):
        self.between_calls()
        if self.weather.strikes(Fault.THROTTLE):
            raise Contention("simulated")

    def _overtaken(self):
        if slow := self.weather.strikes(Fault.SLOW_READ):
            self.stage.give_way(self.weather.random.choice([0, 1, 1, 2]))
        return slow

    def _noting_tears(self, result, *whole):
        if result not in whole:
            self.weather.counts["fault", "torn read"] += 1
        return result


class MemoryBlobs(dict):
    put = dict.__setitem__
