"""Time, through the scheduler."""

from decimal import Decimal

import pytest

from tests.instances.helpers import INSTANCES, begin, calling, child_of, deliver, inbox, intercepted, status
from tests.support.graphs import Graph, one_step


def waiting(**settings):
    return Graph().node("T", "timer", **settings).line()


def test_a_timer_delivered_early_does_not_fire_and_is_not_lost(site):
    request = begin(site, waiting(delayMinutes=Decimal("0.5")))
    site.settle()
    [(_, message)] = site.runtime.scheduler.schedules.values()
    site.clock.advance(29_999)
    deliver(site, message)
    assert status(site, request) == "running"
    site.clock.advance(1)
    deliver(site, message)
    assert status(site, request) == "approved"


@pytest.mark.parametrize("settings", [{"delayMinutes": 0}, {"targetTime": "2001-01-01T00:00:00Z"}])
def test_a_time_that_has_passed_passes_at_once(site, settings):
    assert status(site, begin(site, waiting(**settings))) == "approved"


@pytest.mark.parametrize(("action", "left"), [("approve", 0), ("reject", 0), ("return", 1)])
def test_a_schedule_is_removed_when_it_is_no_longer_needed(site, action, left):
    request = begin(site, one_step(timeoutMinutes=60), timeout_ms=86_400_000)
    site.settle()
    assert len(site.runtime.scheduler.schedules) == 2
    site.act(request, "ann", action, **({"target": "start"} if action == "return" else {}))
    site.settle()
    assert len(site.runtime.scheduler.schedules) == left


def test_the_sweep_recovers_a_lost_schedule_once_its_grace_is_over(site):
    request = begin(site, waiting(delayMinutes=5))
    site.settle()
    site.runtime.scheduler.schedules.clear()
    for minutes, result in [(6, "running"), (2, "approved")]:
        site.clock.advance(minutes * 60_000)
        site.host.invoke("sweep", {})
        site.host.triggers.drain()
        assert status(site, request) == result


def test_past_its_timeout_a_request_has_failed_and_its_child_is_cancelled(site):
    site.publish(one_step(), name="child")
    request = begin(site, calling(), timeout_ms=60_000)
    child = child_of(site, request)
    site.pass_minutes(1)
    assert ([status(site, request), status(site, child)], inbox(site, "ann")) == (["failed", "cancelled"], [])


def test_a_decision_after_the_requests_timeout_loses_even_if_the_timer_is_late(site):
    request = begin(site, one_step(), timeout_ms=60_000)
    site.clock.advance(60_000)
    assert (site.act(request, "ann", "approve").status, status(site, request)) == (409, "failed")


def test_a_command_first_finishes_a_long_run_that_was_left_for_later(site):
    graph = Graph()
    for number in range(150):
        graph.node(f"auto{number}", "approval", approveType="auto-approve")
    request = begin(site, graph.approval("A", "ann").line())
    left = intercepted(site)
    assert (site.open_tasks(request), len(left)) == ([], 1)
    assert site.by("stu").post(f"{INSTANCES}/{request}/urge", {}).status == 200
    deliver(site, *left)
    assert [event["type"] for event in site.history(request)[-2:]] == ["task.created", "task.urged"]
