"""The state machines, on the emulated stack."""

import httpx

from tests.host.processes import eventually
from tests.jobs.driving import begin_job
from tests.support.graphs import Graph


def finished(site, path):
    return eventually(lambda: (job := site.get(path).data)["state"] != "running" and job)


def test_the_handover_machine_moves_a_leavers_tasks(stack_site):
    site = stack_site
    site.publish(Graph().approval("A", "ann").line())
    requests = [site.start() for _ in range(3)]
    job = finished(site, begin_job(site, "handover", user="ann", successor="bob"))
    assert (job["state"], job["counts"]) == ("done", {"successor": 3})
    assert [site.open_tasks(request) for request in requests] == [["A:bob"]] * 3


def test_the_archive_machine_moves_a_request_to_the_bucket_and_it_comes_back_the_same(stack_site):
    site = stack_site
    site.publish(Graph().approval("A", "ann").line())
    request = site.start({"amount": 1})
    before = site.approve(request, "ann"), site.history(request)
    job = finished(site, begin_job(site, "archive", retention_days=0))
    assert (job["state"], site.get(f"/v1/instances/{request}").status) == ("done", 404)
    eventually(lambda: not site.by("ann").items("/v1/tasks?state=done"))
    assert site.post(f"/v1/instances/{request}/restore").status == 200
    assert (site.instance(request), site.history(request)) == before


def test_the_export_machine_writes_what_a_search_finds_to_the_bucket(stack_site):
    site = stack_site
    site.publish(Graph().approval("A", "ann").line(), settings={"number_format": "E-{seq}", "summary_fields": ["item"]})
    for item in ("Red chair", "Blue desk", "办公椅子"):
        site.start({"item": item})
    assert [each["number"] for each in site.items("/v1/instances?q=%E6%A4%85")] == ["E-3"]
    path = begin_job(site, "export", of="requests", filter={"q": "chair"})
    assert finished(site, path)["counts"] == {"exported": 1}
    assert "Red chair" in httpx.get(site.get(f"{path}/download").data["url"], timeout=90, trust_env=False).text
