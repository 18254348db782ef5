import pytest

from tests.jobs.driving import begin_job
from tests.support.graphs import Graph


@pytest.fixture
def started(site):
    """A handover of 150 tasks that has done one page and whose runner has then died."""
    site.publish(Graph().approval("A", "ann").line())
    for _ in range(150):
        site.start()
    path, triggers = begin_job(site, "handover", user="ann", successor="bob"), site.host.triggers
    while not triggers.job_page():
        assert triggers.relay() or triggers.step()
    with site.runtime.jobs.take(10):
        return path


def progress(site, path):
    job = site.get(path).data
    return job["state"], job["processed"]


def test_a_job_shows_its_progress_and_the_sweep_restarts_one_that_has_stalled(site, started):
    site.pass_minutes(9)
    assert progress(site, started) == ("running", 100)
    site.pass_minutes(1)
    assert progress(site, started) == ("done", 150)


def test_a_cancelled_job_stops_and_can_be_resumed_from_where_it_was(site, started):
    assert site.post(f"{started}/cancel").status == 200
    site.pass_minutes(60)
    assert progress(site, started) == ("cancelled", 100)
    assert site.post(f"{started}/resume").status == 200
    site.settle()
    assert progress(site, started) == ("done", 150)
    assert site.post(f"{started}/resume").refusal == (409, "STATE_CONFLICT")


def test_a_machine_that_gives_up_leaves_the_job_failed_with_the_cause(site, started):
    reference = {"namespace": site.namespace, "id": started[-32:], "kind": "handover", "run": 1}
    assert site.host.invoke("jobs", {**reference, "error": {"Error": "Lambda.Unknown"}}) == {"done": True}
    job = site.get(started).data
    assert (job["state"], "Lambda.Unknown" in job["error"]) == ("failed", True)


def test_a_repeated_start_is_one_job(site):
    answers = [site.post("/v1/jobs", {"kind": "archive"}, key="once") for _ in range(2)]
    assert [answer.status for answer in answers] == [201, 200]
    assert [job["parameters"] for job in site.items("/v1/jobs")] == [{"retention_days": 365}]


def test_a_job_is_seen_by_its_starter_and_by_admins_alone(site, started):
    assert (site.by("ann").get(started).status, site.by("ann").items("/v1/jobs")) == (404, [])
    assert site.by("ann").post("/v1/jobs", {"kind": "archive"}).status == 403
    assert site.credential("admin").get(started).status == 200
