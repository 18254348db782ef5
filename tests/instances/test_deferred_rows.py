"""On AWS the relay writes the rows of approved tasks and of search words. Only lists lag until it has."""

from contextlib import closing

import pytest

from signoff_core.model.times import MINUTE, SECOND
from signoff_core.ports.table import Put, StoreFault
from tests.instances.helpers import INSTANCES
from tests.support.graphs import Graph, one_step
from tests.support.site import Site


@pytest.fixture
def site(tmp_path):
    site = Site.open(tmp_path, defers_rows=True)
    with closing(site.host):
        yield site.hire()


def tasks_of(site, user, state):
    return [task["node_id"] for task in site.by(user).items(f"/v1/tasks?state={state}")]


def found_by(site, query):
    return [each["id"] for each in site.items(f"{INSTANCES}?{query}")]


def test_open_tasks_numbers_and_business_keys_never_lag_and_the_other_lists_catch_up(site):
    site.publish(Graph().approval("A", "ann").approval("B", "bob").line())
    request = site.start(title="Blue chairs", business_key="PO-1")
    number = site.approve(request, "ann")["number"]
    assert (tasks_of(site, "ann", "open"), tasks_of(site, "bob", "open")) == ([], ["B"])
    assert found_by(site, "business_key=PO-1") == found_by(site, f"q={number}") == [request]
    assert (tasks_of(site, "ann", "done"), found_by(site, "q=chairs")) == ([], [])
    site.host.triggers.relay()
    assert (tasks_of(site, "ann", "done"), found_by(site, "q=chairs")) == (["A"], [request])


def test_an_approver_sees_the_same_of_the_request_and_the_task_before_and_after_the_row_comes(site):
    hiding = {"fieldPermissions": {"salary": "hidden"}}
    site.publish(Graph().approval("A", "ann", **hiding).approval("B", "bob").line())
    request = site.start({"salary": 9, "role": "clerk"})
    task, ann = site.task_id(request, "ann"), site.by("ann")
    reply = ann.post(f"/v1/tasks/{task}/approve", {}, key="k").data

    def seen():
        paths = (f"{INSTANCES}/{request}", f"{INSTANCES}/{request}/history", f"/v1/tasks/{task}")
        return [*(ann.get(path).data for path in paths), ann.post(f"/v1/tasks/{task}/approve", {}, key="k").data]

    before = seen()
    assert (before[0]["data"], before[-1]) == ({"role": "clerk"}, reply | {"deduplicated": True})
    assert site.by("eve").get(f"{INSTANCES}/{request}").status == 404
    site.settle()
    assert seen() == before


@pytest.mark.parametrize(("action", "body"), [("transfer", {"user": "cat"}), ("reject", {}), ("approve", {})])
def test_whoever_acted_still_sees_a_request_whose_step_has_been_undone(site, action, body):
    graph = Graph().approval("A", "ann").approval("B", "bob", rejectPolicy="return:A")
    site.publish(graph.approval("C", "sam").line())
    request = site.start()
    site.approve(request, "ann")
    assert site.act(request, "bob", action, **body).data
    if action != "reject":
        assert site.act(request, "cat" if action == "transfer" else "sam", "return", target="A").data
    assert site.open_tasks(request) == ["A:ann"]
    assert site.by("bob").get(f"{INSTANCES}/{request}").status == 200


def test_a_task_that_has_waited_is_not_listed_as_waiting_once_it_is_approved(site):
    site.publish(one_step("ann,bob,cat", approvalMode="sequential"))
    site.approve(site.start(), "ann", "bob")
    assert [tasks_of(site, user, "waiting") for user in ("bob", "cat")] == [[], []]
    site.start()
    assert tasks_of(site, "bob", "waiting") == ["A"]


def test_rows_that_the_relay_cannot_write_hold_up_no_event_and_come_later(site, monkeypatch):
    write = site.runtime.table.batch_write

    def refuse_rows(writes):
        if any(isinstance(each, Put) for each in writes):
            raise StoreFault("refused")
        write(writes)

    site.publish(one_step())
    request = site.approve(site.start(title="Blue chairs"), "ann")["id"]
    monkeypatch.setattr(site.runtime.table, "batch_write", refuse_rows)
    site.host.triggers.relay()
    assert (site.runtime.bus.events[-1].type, tasks_of(site, "ann", "done")) == ("instance.approved", [])
    site.host.triggers.drain()
    assert (tasks_of(site, "ann", "done"), found_by(site, "q=chairs")) == (["A"], [request])


@pytest.mark.parametrize("delay", [SECOND, MINUTE])
def test_an_entry_that_is_relayed_after_its_request_was_archived_leaves_no_task_behind(site, delay):
    site.publish(one_step())
    request = site.approve(site.start(title="Blue chairs"), "ann")["id"]
    with site.runtime.stream.take(100):
        site.clock.advance(delay)
    assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
    site.host.triggers.drain()
    assert site.get(f"{INSTANCES}/{request}").status == 404
    site.settle()
    site.pass_minutes(1)
    assert (tasks_of(site, "ann", "done"), found_by(site, "q=chairs&archived=true")) == ([], [request])


def test_seeing_a_long_request_with_a_hidden_field_reads_a_bounded_part_of_its_history(site, monkeypatch):
    graph = Graph()
    for number in range(30):
        graph.approval(f"s{number}", "ann", fieldPermissions={"salary": "hidden"})
    site.publish(graph.line())
    request, query, read = site.start({"salary": 9}), site.runtime.table.query, []
    site.approve(request, *["ann"] * 28)
    assert site.act(request, "ann", "return", target="s27").data
    monkeypatch.setattr(site.runtime.table, "query", lambda *asked: read.extend(found := query(*asked)) or found)
    assert site.approve(request, "ann")["data"] == {}
    assert not [item for item in read if item.key.sk.startswith("history")]
    assert site.by("eve").get(f"{INSTANCES}/{request}").status == 404
    assert len([item for item in read if item.key.sk.startswith("history")]) == 10
