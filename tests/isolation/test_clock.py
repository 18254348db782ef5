"""A machine's clock can be set back at any moment."""

from signoff_core.ports.table import Contention
from tests.support.graphs import one_step


def test_a_timer_is_not_lost_if_the_clock_goes_back_while_its_firing_is_retried(site, monkeypatch):
    site.publish(one_step(timeoutMinutes=1, timeoutAction="reject"))
    request = site.start()
    site.settle()
    transact, jumps = site.runtime.store.transact, [-5000]

    def lose_a_race(writes):
        if jumps and any(write.key.sk == "state" for write in writes):
            site.clock.advance(jumps.pop())
            raise Contention
        transact(writes)

    monkeypatch.setattr(site.runtime.store, "transact", lose_a_race)
    site.pass_minutes(1)
    site.pass_minutes(10)
    assert (jumps, site.instance(request)["status"]) == ([], "rejected")
