import re

import pytest

from signoff.client import jobs
from tests.support.graphs import Graph


@pytest.fixture
def request_id(site, monkeypatch):
    monkeypatch.setattr(jobs.time, "sleep", lambda _: site.settle())
    site.publish(Graph().approval("a", "ann").line())
    return site.start(title="Trip")


def test_a_handover_is_waited_for_and_reported(site, cli, request_id):
    assert re.search(rf"{request_id} .* ann -> bob.* Trip", cli("jobs", "handover", "ann", "--successor", "bob").ok)
    assert site.open_tasks(request_id) == ["a:bob"]


def test_a_job_left_running_is_listed_cancelled_and_resumed(cli, request_id):
    job = cli("jobs", "handover", "ann", "--successor", "bob", "--no-wait", "--json").json["id"]
    assert re.search(rf"{job} .* handover +running", cli("jobs", "list").ok)
    assert re.search("State +cancelled", cli("jobs", "cancel", job).ok)
    assert cli("jobs", "resume", job, "--json").json["state"] == "done"
    assert cli("jobs", "show", job, "--json").json["report"][0]["instance_id"] == request_id


def test_an_archived_request_is_restored(site, cli, request_id):
    site.approve(request_id, "ann")
    before = cli("show", request_id).ok
    site.pass_minutes(1)
    assert cli("jobs", "archive", "--retention-days", "0", "--json").json["processed"] == 1
    assert cli("show", request_id).ok == before.replace("approved\n", "approved, archived\n", 1)
    assert "Restored: Trip" in cli("restore", request_id).ok
    assert cli("show", request_id).ok == before


def test_running_requests_are_migrated_after_a_dry_run(site, cli, request_id):
    site.publish(Graph().approval("b", "ann").line(), version="v2")
    command = ("jobs", "migrate", "flow", "v2", "--map", "a=b")
    assert cli(*command, "--map", "a=c").code == 2
    assert "1 migratable" in cli(*command, "--dry-run").ok
    assert site.open_tasks(request_id) == ["a:ann"]
    assert "1 migrated" in cli(*command, "--from-version", "v1").ok
    assert site.open_tasks(request_id) == ["b:ann"]


def test_a_file_is_back_tested(site, cli, saved, request_id):
    site.approve(request_id, "ann")
    assert "ann -> bob" in cli("jobs", "backtest", "flow", saved(Graph().approval("a", "bob").line().drawing())).ok
