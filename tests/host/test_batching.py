"""Calls that arrive together share a thread and a sync, and a slow one holds up no other."""

import asyncio
import sqlite3
import threading
from itertools import count

import pytest

from signoff.host import batching
from signoff.host.asgi import Application
from signoff.host.batching import Batcher, Unfinished
from signoff_core.adapters.embedded.journal import JournaledItems
from signoff_core.model import exact
from tests.support.graphs import one_step


@pytest.mark.parametrize("slow", [1, 20])
def test_quick_calls_before_between_and_after_slow_ones_are_answered_while_those_hang(slow):
    released = threading.Event()

    def quick():
        return Unfinished(lambda: "quick")

    def hanging():
        return released.wait(60)

    async def call():
        batcher = Batcher()
        pairs = [(batcher.run(quick), batcher.run(hanging)) for _ in range(slow)]
        answers = [await each for each, _ in pairs] + [await batcher.run(quick)]
        released.set()
        return answers, [await each for _, each in pairs]

    assert asyncio.run(call()) == (["quick"] * (slow + 1), [True] * slow)


def test_a_call_waits_for_no_sync_but_its_own_and_an_error_reaches_only_its_caller(monkeypatch):
    monkeypatch.setattr(batching, "_LOOK_SECONDS", 60)
    synced = threading.Event()
    calls = [
        lambda: Unfinished(lambda: synced.wait(60)),
        lambda: 1 / 0,
        lambda: Unfinished(lambda: {}[0]),
        lambda: "ready",
    ]

    async def call():
        batcher = Batcher()
        _, *results = [batcher.run(each) for each in (str, *calls)]
        await results[-1]
        synced.set()
        return await asyncio.gather(*results, return_exceptions=True)

    waited, *errors, ready = asyncio.run(call())
    assert (waited, list(map(type, errors)), ready) == (True, [ZeroDivisionError, KeyError], "ready")


def start_together(site, count, on_reply=lambda: None):
    application, statuses = Application(site.host.request, site.runtime.store), []

    async def receive():
        return {"type": "http.request", "body": exact.dumps({"definition": "flow", "input": {}, "starter": "stu"})}

    async def send(message):
        if "status" in message:
            statuses.append((message["status"], on_reply()))

    def scope(number):
        headers = {
            "authorization": f"Bearer {site.token}",
            "content-type": "application/json",
            "idempotency-key": f"k{number}",
        }
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        return {"method": "POST", "raw_path": b"/v1/instances", "query_string": b"", "headers": encoded}

    async def call():
        await asyncio.gather(*(application(scope(number), receive, send) for number in range(count)))

    asyncio.run(call())
    return statuses


def test_starts_that_arrive_together_share_a_sync_and_are_answered_after_it(site, monkeypatch):
    monkeypatch.setattr(batching, "_LOOK_SECONDS", 60)
    site.publish(one_step(), settings={"number_format": "N{seq}"})
    statements = []
    site.runtime.store._database.set_trace_callback(statements.append)
    first, *rest = start_together(site, 10, lambda: statements.count("COMMIT"))
    assert (first[0], first[1] > 0, rest) == (201, True, [(201, 2)] * 9)
    assert {each["number"] for each in site.items("/v1/instances")} == {f"N{number + 1}" for number in range(10)}


def test_when_their_sync_fails_none_is_acknowledged_and_each_can_be_sent_again(site, monkeypatch):
    monkeypatch.setattr(batching, "_LOOK_SECONDS", 60)
    site.publish(one_step())
    database = site.runtime.store._database
    database.set_authorizer(lambda _, what, *__: sqlite3.SQLITE_DENY * (what == "COMMIT"))
    assert ({status for status, _ in start_together(site, 3)}, site.items("/v1/instances")) == ({503}, [])
    database.set_authorizer(None)
    assert ({status for status, _ in start_together(site, 3)}, len(site.items("/v1/instances"))) == ({201}, 3)


def test_a_call_whose_transaction_is_undone_while_it_works_gives_up_at_once(site, monkeypatch):
    monkeypatch.setattr(batching, "_LOOK_SECONDS", 60)
    site.publish(one_step())
    pauses, writes, record = [], count(), JournaledItems.record
    monkeypatch.setitem(vars(site.runtime), "pause", pauses.append)

    def fail_the_third(items, *changes):
        if next(writes) == 2:
            raise sqlite3.OperationalError("interrupted")
        record(items, *changes)

    monkeypatch.setattr(JournaledItems, "record", fail_the_third)
    assert ([status for status, _ in start_together(site, 4)], len(pauses)) == ([201, 503, 503, 201], 1)
    assert len(site.items("/v1/instances")) == 2
