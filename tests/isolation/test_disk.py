"""A full disk, and the event loop."""

import asyncio
import threading

from signoff.host.asgi import Application
from signoff.host.gateway import json_reply
from tests.support.graphs import one_step


def test_a_full_disk_is_refused_at_once_and_reported_until_there_is_room(site, monkeypatch):
    site.publish(one_step())
    request, database = site.start(), site.runtime.store._database
    monkeypatch.setitem(vars(site.runtime), "pause", lambda _: 1 / 0)
    database.execute("PRAGMA max_page_count = 1")
    body = {"definition": "flow", "input": {"noise": [number * 2654435761 for number in range(9000)]}}

    refused = site.by("stu").post("/v1/instances", body)
    assert (refused.status, refused.error["details"]["message_id"]) == (503, "store.full")
    assert (site.get("/healthz").status, site.instance(request)["status"]) == (503, "running")

    database.execute("PRAGMA max_page_count = 1000000")
    assert (site.get("/healthz").status, site.by("stu").post("/v1/instances", body).status) == (200, 201)


def test_a_command_does_not_run_on_the_event_loop():
    threads = []

    async def receive():
        return {"type": "http.request"}

    async def send(_):
        threads.append(threading.current_thread())

    application = Application(lambda *_: threads.append(threading.current_thread()) or json_reply(200, {}))
    scope = {"method": "POST", "raw_path": b"/v1/instances", "query_string": b"", "headers": []}
    asyncio.run(application(scope, receive, send))
    assert threads[0] is not threads[1]
