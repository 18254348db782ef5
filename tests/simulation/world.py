"""One installation in which the seed decides everything: ids, jitter, time, order and faults."""

import hashlib
import random as shared_random
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff_core import telemetry
from signoff_core.adapters.embedded.messaging import MemoryBus, MemoryScheduler
from signoff_core.adapters.embedded.stream import StreamedTable
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.calendars import WEEKDAYS
from signoff_core.model.errors import Unavailable
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Config, Runtime
from signoff_core.ports.table import TRANSACTION_ITEMS, Contention, Put, StoreFault
from signoff_core.services.common import audit, runner
from signoff_core.services.definitions import catalog
from signoff_core.services.notifications import sender
from signoff_core.store.session import Session
from tests.simulation.faults import Weather
from tests.simulation.ledger import Ledger
from tests.simulation.neighbours import never_answering
from tests.simulation.ports import MemoryBlobs, UnreliablePort, UnreliableTable
from tests.simulation.post import Outside, Post
from tests.simulation.stage import Stage
from tests.support import company
from tests.support.repeatable import seeded_secrets
from tests.support.site import Caller, Site

# An hour before the `targetTime` of the drawn timers.
_BEGINNING = 1_893_452_400_000
_EXPECTED = (Contention, StoreFault, DeliveryFault)
CROWD = [{"id": f"u{number}", "name": f"U {number}", "groups": ["crowd"]} for number in range(110)]


class FixedVault:
    def key(self, purpose):
        return hashlib.sha256(purpose.encode()).digest()


class World:
    def __init__(self, random):
        self.random = random
        self.weather, self.stage, self.ledger = Weather(random), Stage(random), Ledger()
        self.counts = self.weather.counts
        self.clock, self.table = SettableClock(_BEGINNING), SqliteTable(":memory:")
        self.post = Post(self.weather, self.stage, self.invoke)
        self.scheduler, self.bus, self.blobs = MemoryScheduler(self.post), MemoryBus(), MemoryBlobs()
        self.commands, self.surprises = [], []
        self.namespace = self.token = None
        around = self.weather, self.stage
        self.host = Installation(
            Runtime(
                table=UnreliableTable(StreamedTable(self.table, self.post), *around, self.ledger),
                blobs=UnreliablePort(self.blobs, *around, StoreFault),
                scheduler=UnreliablePort(self.scheduler, *around, DeliveryFault),
                steps=UnreliablePort(self.post, *around, DeliveryFault),
                outbound=UnreliablePort(Outside(self.post), *around, DeliveryFault),
                bus=UnreliablePort(self.bus, *around, DeliveryFault),
                jobs=UnreliablePort(self.post, *around, DeliveryFault),
                mailer=None,
                vault=FixedVault(),
                clock=self.clock,
                pause=self._pause,
                config=Config(allow_private_webhooks=True),
                defers_rows=random.random() < 0.5,
            )
        )

    def found(self, *, crowded):
        """Copy in a company, which is quicker than hiring it for each seed."""
        self.namespace, self.token, items = _company(crowded)
        for start in range(0, len(items), TRANSACTION_ITEMS):
            self.table.transact([Put(item) for item in items[start : start + TRANSACTION_ITEMS]])

    def by(self, user=None):
        return Caller(self.host, self.token, user)

    def session(self):
        """Reads with no faults."""
        return Session(replace(self.host.runtime, table=self.table, blobs=self.blobs), self.namespace)

    def invoke(self, function, event):
        """None if the function failed for a reason that the ports allow."""
        try:
            return self.host.invoke(function, event)
        except Exception as error:
            self.note_error(error)
            return None

    def note_error(self, error):
        if not isinstance(error.__cause__ if isinstance(error, Unavailable) else error, _EXPECTED):
            self.surprises.append(error)

    def _pause(self, seconds):
        self.clock.advance(int(seconds * 1000))
        self.stage.give_way(0)


@contextmanager
def seeded(seed):
    """A world, with all that the product would take from the machine taken from the seed."""
    world, jitter = World(Random(seed)), shared_random.getstate()

    def overhear(record):
        if record.exc_info:
            world.note_error(record.exc_info[1])
        return False

    with ExitStack() as stack:
        stack.callback(world.table.close)
        stack.enter_context(seeded_secrets(f"ids {seed}"))
        stack.enter_context(patch.object(runner, "time", SimpleNamespace(monotonic=lambda: 0)))
        catalog.load.cache_clear()
        stack.enter_context(patch.object(audit, "_written", count()))
        stack.enter_context(patch.object(sender, "send", never_answering(world)))
        shared_random.seed(seed)
        stack.callback(shared_random.setstate, jitter)
        telemetry.log().addFilter(overhear)
        stack.callback(telemetry.log().removeFilter, overhear)
        yield world


@cache
def _company(crowded):
    items = {}
    with seeded("company") as world:
        world.ledger.note = lambda writes: items.update((w.key, w.item) for w in writes if isinstance(w, Put))
        site = Site(world.host).hire(company.USERS + CROWD * crowded)
        assert site.post("/v1/queues", {"name": "jobs"}, key="queue").data
        assert site.post("/v1/forms", {"name": "order", "schema": {"type": "object"}}, key="form").data
        assert site.post("/v1/collections", {"name": "orders", "form": "order"}, key="collection").data
        hours = {day: ["00:00-11:00", "11:30-24:00"] for day in WEEKDAYS}
        assert site.put("/v1/calendars/office", {"timezone": "Europe/Berlin", "hours": hours}).data
        for name in ("flow", "child"):
            assert site.post("/v1/workflow-definitions", {"name": name}, key=name).data
    return site.namespace, site.token, list(items.values())
