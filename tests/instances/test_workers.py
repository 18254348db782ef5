"""Work that outside workers lease."""

import pytest

from signoff.host.triggers import stream_event
from tests.host.races import at_once
from tests.instances.helpers import INSTANCES, begin, codes, resolve, status
from tests.support.graphs import Graph


@pytest.fixture
def worker(site):
    for name in ("jobs", "other"):
        site.post("/v1/queues", {"name": name})
    return site.credential("work:lease", queues=["jobs"])


def working(**settings):
    return Graph().node("W", "task", queue="jobs", leaseSeconds=60, **settings).line()


def lease(worker, **options):
    return worker.post("/v1/queues/jobs/lease", **options).data["work"]


def report(worker, work, name, key=None, **body):
    return worker.post(f"/v1/work/{work['id']}/{name}", {"lease_token": work["lease_token"], **body}, key=key)


def test_a_worker_gets_the_data_and_its_output_lands_in_the_output_field(site, worker):
    request = begin(site, working(outputField="result"), {"n": 1, "result": {"old": 1}})
    work = lease(worker)
    assert (work["instance_id"], work["data"]["n"], work["attempt"], lease(worker)) == (request, 1, 1, None)
    answers = [report(worker, work, "complete", key, output={"new": 2}) for key in ("a", "a", "b")]
    assert ([answer.status for answer in answers], answers[1].data["deduplicated"]) == ([200, 200, 409], True)
    assert (status(site, request), site.instance(request)["data"]) == ("approved", {"n": 1, "result": {"new": 2}})
    assert work["lease_token"].encode() not in site.get(f"{INSTANCES}/{request}/history").content


def test_an_output_with_nowhere_to_go_is_refused_and_the_lease_stays(site, worker):
    begin(site, working())
    work = lease(worker)
    assert "outputField" in report(worker, work, "complete", output=5).error["message"]
    assert report(worker, work, "complete").status == 200


def test_the_oldest_work_goes_first_and_a_replayed_lease_is_the_same_one(site, worker):
    first = begin(site, working())
    site.clock.advance(1)
    second = site.start()
    leases = [lease(worker, key=key) for key in ("a", "a", "b")]
    assert ([work["instance_id"] for work in leases], leases[0]) == ([first, first, second], leases[1])


def test_racing_workers_never_share_work(site, worker):
    site.publish(working())
    requests = sorted(site.start() for _ in range(6))
    assert sorted(work["instance_id"] for work in at_once(lambda _: lease(worker), range(8)) if work) == requests


def test_a_lease_that_ran_out_is_a_failed_attempt_and_its_token_is_fenced_off(site, worker):
    request = begin(site, working(retryDelaySeconds=0))
    stale = lease(worker)
    site.clock.advance(60_000)
    assert "expired" in report(worker, stale, "complete").error["message"]
    site.settle()
    fresh = lease(worker)
    assert [report(worker, stale, name).status for name in ("complete", "fail", "extend")] == [409] * 3
    assert (fresh["attempt"], report(worker, fresh, "complete").status, status(site, request)) == (2, 200, "approved")


def test_extend_keeps_a_lease_and_never_shortens_it(site, worker):
    begin(site, working(retryDelaySeconds=0))
    work = lease(worker)
    until = report(worker, work, "extend", seconds=600).data["lease_expires_at"]
    site.pass_minutes(5)
    assert (report(worker, work, "extend").data["lease_expires_at"], lease(worker)) == (until, None)
    assert len(site.runtime.scheduler.schedules) == 1
    site.pass_minutes(5)
    assert lease(worker)["attempt"] == 2


def test_failures_are_retried_after_the_delay_until_the_attempts_are_spent(site, worker):
    request = begin(site, working(maxAttempts=2, retryDelaySeconds=120))
    report(worker, lease(worker), "fail", message="down")
    site.clock.advance(119_999)
    assert lease(worker) is None
    site.clock.advance(1)
    report(worker, lease(worker), "fail", message="still down")
    site.pass_minutes(100)
    assert (codes(site, request), lease(worker)) == (["ATTEMPTS_SPENT"], None)
    assert "still down" in site.instance(request)["incidents"][0]["message"]
    resolve(site, request, "retry")
    assert lease(worker)["attempt"] == 1


def test_a_worker_can_give_up_and_the_policy_fail_ends_the_request(site, worker):
    request = begin(site, working(), failure_policy="FAIL")
    report(worker, lease(worker), "fail", retry=False)
    assert status(site, request) == "failed"


def test_withdrawing_one_leases_timer_never_takes_the_next_ones_with_it(site, worker):
    begin(site, working(retryDelaySeconds=0))
    site.settle()
    report(worker, lease(worker), "fail")
    lease(worker)
    with site.runtime.stream.take(10) as keys:
        leased, failed, leased_again = keys
    site.host.invoke("relay", stream_event([leased, leased_again, failed]))
    site.pass_minutes(1)
    assert lease(worker)["attempt"] == 3


def test_cancelling_a_request_takes_its_work_away(site, worker):
    requests = [begin(site, working()), site.start()]
    work = lease(worker)
    for request in requests:
        site.post(f"{INSTANCES}/{request}/cancel", {})
    assert (report(worker, work, "complete").status, lease(worker)) == (409, None)


def test_a_worker_reaches_only_the_queues_of_its_credential(site, worker):
    request = begin(site, working())
    outsider, work = site.credential("work:lease", queues=["other"]), lease(worker)
    assert outsider.post("/v1/queues/jobs/lease").status in (403, 404)
    assert report(outsider, work, "complete").status == worker.get(f"{INSTANCES}/{request}").status == 404
    assert report(site.credential("instances:manage"), work, "complete").status == 403
    assert site.post("/v1/queues/none/lease").status == 404
