"""What was acknowledged outlives the process, and a backup."""

import threading
from contextlib import closing, suppress

import httpx
import pytest

from signoff.host.data_directory import back_up
from signoff.host.errors import HostError
from signoff_core.adapters.embedded import embedded_runtime
from tests.host.processes import eventually, served, signoff
from tests.support.graphs import Graph

TWO_STEPS = Graph().approval("A", "ann").node("wait", "timer", delayMinutes=60).approval("B", "bob").line()


def test_after_kill_9_a_repeated_approval_is_deduplicated_and_its_timer_still_fires(tmp_path):
    with served(tmp_path / "data", "--test-clock") as site:
        site.hire().publish(TWO_STEPS)
        request = site.start()
        approve = f"/v1/tasks/{site.task_id(request, 'ann')}/approve"
        first = site.by("ann").post(approve, {}, key="once").data
        site.pass_minutes(40)
        site.process.kill()

    with served(tmp_path / "data", "--test-clock") as restarted:
        assert restarted.token == site.token
        assert restarted.by("ann").post(approve, {}, key="once").data == first | {"deduplicated": True}
        assert len(restarted.history(request, "task.approved")) == 1
        restarted.pass_minutes(20)
        assert restarted.open_tasks(request) == ["B:bob"]


def keep_starting(site, acknowledged):
    with suppress(httpx.TransportError, RuntimeError):
        while True:
            acknowledged.append(site.start())


def test_kill_9_in_the_middle_of_work_loses_no_acknowledged_start(tmp_path):
    acknowledged = []
    with served(tmp_path / "data") as site:
        site.hire().publish(TWO_STEPS)
        callers = [threading.Thread(target=keep_starting, args=(site, acknowledged)) for _ in range(4)]
        for caller in callers:
            caller.start()
        eventually(lambda: len(acknowledged) > 30)
        site.process.kill()
        for caller in callers:
            caller.join()

    with served(tmp_path / "data") as restarted:
        assert set(acknowledged) <= {task["instance_id"] for task in restarted.by("ann").items("/v1/tasks")}


def test_a_backup_of_a_running_host_can_be_served_and_its_requests_finished(tmp_path):
    with served(tmp_path / "data") as site:
        site.hire().publish(TWO_STEPS)
        request = site.start()
        site.approve(request, "ann")
        before = site.instance(request)
        original = embedded_runtime(tmp_path / "data")
        with closing(original.store):
            original.blobs.put("ns/file", b"attached")
        assert signoff("backup", tmp_path / "copy", "--data", tmp_path / "data").returncode == 0
        later = site.start()

    with served(tmp_path / "copy", "--test-clock") as restored:
        assert (restored.token, restored.instance(request)) == (site.token, before)
        assert restored.get(f"/v1/instances/{later}").status == 404
        restored.pass_minutes(60)
        assert restored.approve(request, "bob")["status"] == "approved"
    assert embedded_runtime(tmp_path / "copy").blobs.get("ns/file") == b"attached"


@pytest.mark.parametrize(
    ("source", "destination", "cause"),
    [("none", "copy", "holds no Signoff data"), ("data", ".", "exists"), ("data", "data/copy", "inside")],
)
def test_a_backup_that_would_mislead_or_overwrite_is_refused(tmp_path, source, destination, cause):
    embedded_runtime(tmp_path / "data").store.close()
    with pytest.raises(HostError, match=cause):
        back_up(tmp_path / source, tmp_path / destination)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
