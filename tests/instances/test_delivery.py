"""Every effect comes to the same when it is delivered twice, late, out of order or not at all."""

from collections import Counter

import pytest

from signoff.host.triggers import stream_event
from signoff_core.model.times import DAY
from signoff_core.ports.table import Range
from signoff_core.services.delivery import effects, step
from signoff_core.services.packages.repository import payload_key
from signoff_core.services.packages.retention import archive_key
from tests.instances.helpers import INSTANCES, begin, board, deliver, inbox, intercepted, status
from tests.packages.archives import bring_in, export, inspect, package, sha
from tests.support.graphs import Graph, one_step


def entries(site):
    with site.runtime.stream.take(1000) as keys:
        return keys


def relay(site, keys):
    assert not keys or site.host.invoke("relay", stream_event(keys)) == {"batchItemFailures": []}


def faithfully(site):
    relay(site, entries(site))
    deliver(site, *intercepted(site))


def twice(site):
    relay(site, entries(site) * 2)
    deliver(site, *intercepted(site) * 2)


def late(site):
    site.clock.advance(3 * DAY)
    faithfully(site)


def backwards(site):
    relay(site, entries(site)[::-1])
    deliver(site, *intercepted(site)[::-1])


def lose_entries(site):
    entries(site)
    site.settle()


def lose_messages(site):
    intercepted(site)
    site.runtime.scheduler.schedules.clear()
    site.settle()


@pytest.fixture(params=[faithfully, twice, late, backwards, lose_entries, lose_messages, "again and again"])
def carry(request, site, monkeypatch):
    """Carries all that is due. The last way runs every effect again after each later one, past the pending row."""
    done = []

    def repeating(handler):
        def handle(session, effect):
            done.append((handler, effect))
            for earlier, its_errand in done[::-1] + done[-1:]:
                session.reset()
                earlier(session, its_errand)

        return handle

    if not callable(request.param):
        monkeypatch.setattr(step, "HANDLERS", {kind: repeating(each) for kind, each in effects.HANDLERS.items()})

    def carry_all():
        for _ in range(5):
            (request.param if callable(request.param) else faithfully)(site)

    return carry_all


def counted(site, request, *kinds):
    found = Counter(event["type"] for event in site.history(request))
    return [found[kind] for kind in kinds]


def test_timers(site, carry):
    graph = Graph().node("T", "timer", delayMinutes=1).approval("A", "ann", timeoutMinutes=1, maxReminders=2)
    request = begin(site, graph.line())
    for _ in range(4):
        site.clock.advance(60_000)
        carry()
    assert counted(site, request, "timer.fired", "task.created", "task.reminded") == [3, 1, 2]


def test_a_timer_and_its_withdrawal(site, carry):
    graph = Graph().approval("A", "ann", timeoutMinutes=1, timeoutAction="reject").approval("B", "bob")
    request = begin(site, graph.line())
    site.approve(request, "ann")
    carry()
    site.pass_minutes(2)
    assert (site.open_tasks(request), site.runtime.scheduler.schedules) == (["B:bob"], {})


def test_the_rest_of_a_long_run(site, carry):
    graph = Graph()
    for number in range(280):
        graph.node(f"auto{number}", "approval", approveType="auto-approve")
    request = begin(site, graph.line())
    assert status(site, request) == "running"
    carry()
    assert counted(site, request, "node.approved", "instance.approved") == [280, 1]


@pytest.fixture
def parent(site):
    """Two children side by side."""
    site.publish(one_step(), name="child")
    graph = Graph().parallel("F", "J").approval("B", "bob").edge("start", "F").chain("J", "B", "end")
    for node in ("P", "Q"):
        graph.node(node, "subprocess", definitionId="child").chain("F", node, "J")
    return begin(site, graph)


def test_children_starting_and_reporting_back(site, carry, parent):
    carry()
    assert len(inbox(site, "ann")) == 2
    for child in site.instance(parent)["children"]:
        site.approve(child, "ann")
    carry()
    assert (counted(site, parent, "child.started", "child.ended"), site.open_tasks(parent)) == ([2, 2], ["B:bob"])


@pytest.mark.parametrize("started", [False, True])
def test_children_being_cancelled(site, carry, parent, started):
    if started:
        carry()
    children = site.post(f"{INSTANCES}/{parent}/cancel", {}).data["instance"]["children"]
    carry()
    assert ([counted(site, child, "instance.cancelled") for child in children], inbox(site, "ann")) == ([[1], [1]], [])


def test_the_rows_that_did_not_fit_in_their_transaction(site, carry):
    people = board(site, 110)
    request = begin(site, one_step("role:board"))
    site.act(request, people[-1], "claim")
    site.act(request, people[-1], "release")
    carry()
    assert {len(inbox(site, user)) for user in people} == {1}
    tasks = site.instance(request)["tasks"]
    site.act(request, people[0], "claim")
    site.act(request, people[0], "release")
    site.approve(request, people[-2])
    carry()
    assert {len(inbox(site, user)) for user in people} == {0}
    assert [task["outcome"] for task in inbox(site, people[-2], "done")] == ["approved"]
    assert {site.by(task["assignee"]).get(f"/v1/tasks/{task['id']}").data["state"] for task in tasks} == {"done"}
    assert {len(site.by(user).items(INSTANCES)) for user in people[-15:]} == {1}


def test_a_job_starting_and_the_archive_clearing_the_table(site, carry):
    request = begin(site, one_step())
    before = site.approve(request, "ann")
    job = site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data["job"]
    carry()
    while site.host.triggers.job_page():
        pass
    carry()
    assert site.get(f"/v1/jobs/{job['id']}").data["counts"] == {"archived": 1}
    assert site.runtime.table.query(Range(f"{site.namespace}|request|{request}"), 1) == inbox(site, "ann", "done") == []
    assert site.post(f"{INSTANCES}/{request}/restore").status == 200
    # One more effect, so that the last way of carrying clears the table again after the restore.
    assert site.post("/v1/jobs", {"kind": "handover", "user": "ann"}).data
    carry()
    assert (site.instance(request), len(inbox(site, "ann", "done"))) == (before, 1)


def test_files_whose_time_is_up_being_discarded(site, carry):
    upload = site.post(f"{INSTANCES}/{begin(site, one_step())}/attachments", {"name": "a", "size": 1}).data
    keys = [f"{site.namespace}/uploads/{upload['id']}", payload_key(site.namespace, inspect(site, package())["id"])]
    site.runtime.blobs.put(keys[0], b"a")
    bring_in(site, package())
    keys.append(archive_key(site.namespace, sha(export(site))))
    assert all(map(site.runtime.blobs.get, keys))
    site.clock.advance(92 * DAY)
    carry()
    assert not any(map(site.runtime.blobs.get, keys))


def test_subscribers_hear_of_each_event_and_the_last_is_the_ending(site, carry):
    request = begin(site, one_step(onEnter="notify", onApproved="pay"))
    site.approve(request, "ann")
    carry()
    heard = sorted(
        {(e.detail["seq"], e.type, e.detail.get("hook"), e.detail["status"]) for e in site.runtime.bus.events}
    )
    assert [event[1:] for event in heard] == [
        ("instance.started", None, "running"),
        ("node.entered", "notify", "running"),
        ("task.created", None, "running"),
        ("task.approved", None, "running"),
        ("node.approved", "pay", "running"),
        ("instance.approved", None, "approved"),
    ]
