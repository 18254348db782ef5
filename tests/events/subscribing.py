"""Subscribing, and getting between the relay and the step function."""

from unittest.mock import Mock

from signoff.host.triggers import queue_event
from signoff_core.ports.messaging import DeliveryFault


class Hook:
    def __init__(self, site, url, types=("instance.started",), **fields):
        made = site.post("/v1/webhooks", {"url": url, "types": types, **fields}).data
        self.site, self.secret, self.path = site, made["secret"], f"/v1/webhooks/{made['webhook']['id']}"

    @property
    def log(self):
        return self.site.items(f"{self.path}/deliveries")

    @property
    def outcomes(self):
        return [(each["state"], [attempt["status"] for attempt in each["attempts"]]) for each in self.log]

    def replay(self, **options):
        return self.site.post(f"{self.path}/deliveries/{self.log[0]['id']}/replay", **options)


def relay_cut_short(site, monkeypatch):
    """It fails after queueing its effects, so the sweep will relay the same entry again."""
    with monkeypatch.context() as patch:
        patch.setattr(site.runtime.bus, "publish", Mock(side_effect=DeliveryFault))
        assert site.host.triggers.relay()


def intercepted(site):
    """The messages now on their way to the step function, which does not get them."""
    while site.host.triggers.relay():
        pass
    site.host.triggers.fire_schedules()
    while site.host.triggers.step():
        pass
    found = []
    while True:
        with site.runtime.outbound.take(1000) as messages:
            found += messages
        if not messages:
            assert found
            return found


def deliver(site, messages):
    assert not site.host.invoke("step", queue_event(messages))["batchItemFailures"]
