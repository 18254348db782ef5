"""Orders of events that few seeds reach, played step by step so that a change in the draws cannot lose them."""

from tests.simulation.world import CROWD
from tests.support.graphs import one_step


def test_inboxes_are_cleared_when_the_archive_overtakes_the_effect_that_clears_them(site):
    site.hire(CROWD, [])
    site.publish(one_step("group:crowd"))
    request = site.start()
    site.settle()
    site.approve(request, "u0")
    with site.runtime.stream.take(100) as lost:
        assert lost
    assert site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data
    site.host.triggers.drain()
    assert site.get(f"/v1/instances/{request}").error["details"]["archived"]
    site.settle()
    assert [user["id"] for user in CROWD if site.by(user["id"]).items("/v1/tasks")] == []
    assert site.post(f"/v1/instances/{request}/restore", {}).data
    assert {site.by(user["id"]).get(f"/v1/instances/{request}").status for user in CROWD} == {200}
