"""The jobs function, driven as its state machine drives it."""

import json

import msgspec
import pytest

from signoff.host.assets import ROOT
from signoff_core.services.jobs import pacing, running
from tests.jobs.driving import begin_job
from tests.support.graphs import Graph


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(running, "BATCHES_PER_PAGE", 1)


def handover(site, requests):
    site.publish(Graph().approval("A", "ann").line())
    for _ in range(requests):
        site.start()
    return begin_job(site, "handover", user="ann", successor="bob")


def launched(site):
    """The input of each execution that has been started since the last call."""
    while site.host.triggers.relay() or site.host.triggers.step():
        pass
    with site.runtime.jobs.take(10) as jobs:
        return msgspec.to_builtins(jobs)


def page(site, execution):
    execution["page"] = site.host.invoke("jobs", execution)
    return execution["page"]


def test_the_history_of_an_execution_stays_within_the_limit_of_step_functions():
    [retry] = json.loads((ROOT / "statemachines/job.asl.json").read_text())["States"]["Page"]["Retry"]
    entered_and_exited, per_attempt = 2 * len(["Page", "IsDone", "AwaitTurn"]), len(["scheduled", "started", "ended"])
    assert (pacing.PAGES_PER_RUN + 1) * (entered_and_exited + per_attempt * (1 + retry["MaxAttempts"])) < 25_000


def test_a_long_job_goes_on_in_new_executions_and_does_everything_once(site, monkeypatch):
    monkeypatch.setattr(pacing, "PAGES_PER_RUN", 3)
    path, lengths = handover(site, 5), []
    while executions := launched(site):
        [execution] = executions
        lengths.append(next(number for number in range(1, 100) if page(site, execution)["done"]))
    job = site.get(path).data
    assert (job["state"], job["counts"], max(lengths)) == ("done", {"successor": 5}, 3)
    assert len(lengths) > 1


@pytest.mark.parametrize("end", ["finishes", "fails", "dies"])
def test_a_job_waits_while_another_namespace_has_the_only_turn(site, monkeypatch, end):
    monkeypatch.setenv("SIGNOFF_JOB_CONCURRENCY", "1")
    other = site.neighbour().hire()
    handover(site, 3)
    path = handover(other, 3)
    first, second = launched(site)
    assert (page(site, first)["wait"], page(site, second)["wait"]) == (False, True)
    assert other.get(path).data["processed"] == 0

    if end == "finishes":
        assert any(page(site, first)["done"] for _ in range(10))
    elif end == "fails":
        page(site, first | {"error": {"Error": "Lambda.Unknown"}})
    else:
        site.clock.advance(7 * 60_000)
    assert any(page(site, second)["done"] for _ in range(10))
    assert other.get(path).data["counts"] == {"successor": 3}


def test_a_waiting_job_that_is_cancelled_stops_waiting(site, monkeypatch):
    monkeypatch.setenv("SIGNOFF_JOB_CONCURRENCY", "1")
    handover(site, 3)
    path = begin_job(site, "archive")
    first, second = launched(site)
    assert (page(site, first)["done"], page(site, second)["done"]) == (False, False)
    assert site.post(f"{path}/cancel").data
    assert page(site, second)["done"]
