"""Calls that arrive together share a thread and a sync, and a slow one holds up no other."""

import asyncio
import sqlite3
import threading

import pytest

from signoff.host import batching
from signoff.host.asgi import Application
from signoff.host.batching import Batcher
from signoff_core.model import exact
from tests.support.graphs import one_step


@pytest.mark.parametrize("slow", [1, 20])
def test_quick_calls_before_between_and_after_slow_ones_are_answered_while_those_hang(slow):
    released = threading.Event()

    def quick():
        return lambda: "quick"

    def hanging():
        was_released = released.wait(60)
        return lambda: was_released

    async def call():
        batcher = Batcher()
        pairs = [(batcher.run(quick), batcher.run(hanging)) for _ in range(slow)]
        answers = [await each for each, _ in pairs] + [await batcher.run(quick)]
        released.set()
        return answers, [await each for _, each in pairs]

    assert asyncio.run(call()) == (["quick"] * (slow + 1), [True] * slow)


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
