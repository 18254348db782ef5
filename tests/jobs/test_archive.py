from itertools import count

import pytest

from signoff_core.model.times import DAY, to_datetime
from signoff_core.ports.table import Range
from tests.jobs.driving import begin_job, killed_after, restart, run_job
from tests.support.graphs import Graph
from tests.support.refusals import facts

YEAR = 365 * 24 * 60


@pytest.fixture
def finished(site):
    graph = Graph().approval("A", "ann,bob", approvalMode="any", fieldPermissions={"amount": "write"})
    output = {"output_type": {"kind": "OBJECT"}, "output": {"kind": "REFERENCE", "reference": {"source": "input"}}}
    site.publish(graph.node("told", "cc", recipients=["user:cat"]).line(), body=output)

    def finish(**fields):
        request = site.start({"amount": 1}, **fields)
        site.approve(request, "ann", data={"amount": 2}, comment="fine")
        return request

    return finish


def everything(site, request):
    """All that anyone can read of it."""
    return {
        "request": site.instance(request),
        "history": site.history(request),
        "by key": site.items("/v1/instances?business_key=K"),
        "approved": site.items("/v1/instances?status=approved"),
        "done": site.by("ann").items("/v1/tasks?state=done"),
        **{user: site.by(user).items("/v1/instances") for user in ("stu", "ann", "bob", "cat")},
    }


def is_archived(site, request):
    answer = site.get(f"/v1/instances/{request}")
    return answer.status == 404 and answer.error["details"]["archived"]


def in_the_table(site, request):
    return site.runtime.table.query(Range(f"{site.namespace}|request|{request}"), 100)


def test_an_archived_and_restored_request_reads_the_same(site, finished):
    request = finished(business_key="K")
    before = everything(site, request)
    assert all(before.values())
    assert run_job(site, "archive", retention_days=0)["counts"] == {"archived": 1}
    assert (is_archived(site, request), in_the_table(site, request)) == (True, [])
    assert site.by("ann").items("/v1/tasks?state=done") == site.by("cat").items("/v1/instances") == []
    assert site.post(f"/v1/instances/{request}/restore").data["instance"] == before["request"]
    assert everything(site, request) == before


def test_only_what_ended_before_the_retention_period_is_archived(site, finished):
    old, running = finished(), site.start()
    site.clock.advance(31 * DAY)
    recent = finished()
    run_job(site, "archive", retention_days=30)
    assert [is_archived(site, request) for request in (old, running, recent)] == [True, False, False]


def test_retain_until_replaces_the_retention_period_in_both_directions(site, finished):
    soon, late = (finished(retain_until=to_datetime(site.clock() + days * DAY)) for days in (2, 900))
    site.pass_minutes(3 * 24 * 60)
    assert (is_archived(site, soon), is_archived(site, late)) == (True, False)
    site.pass_minutes(2 * YEAR)
    assert not is_archived(site, late)
    site.pass_minutes(YEAR)
    assert is_archived(site, late)


def test_the_sweep_archives_each_day_and_starts_no_job_with_nothing_to_do(site, finished):
    request = finished()
    site.pass_minutes(YEAR - 1)
    assert site.items("/v1/jobs") == []
    site.pass_minutes(24 * 60)
    assert is_archived(site, request)


def test_archiving_and_restoring_stay_within_their_namespace(site, finished):
    request, other = finished(), site.neighbour()
    assert run_job(other, "archive", retention_days=0)["processed"] == 0
    assert run_job(site, "archive", retention_days=0)["processed"] == 1
    refusal = other.post(f"/v1/instances/{request}/restore")
    assert (refusal.status, facts(refusal.error["details"])) == (404, {})
    assert other.get(f"/v1/instances/{request}/evidence").status == 404


def test_archiving_twice_at_once_moves_each_request_once(site, finished):
    requests = [finished() for _ in range(5)]
    paths = [begin_job(site, "archive", retention_days=0) for _ in range(2)]
    site.settle()
    assert sum(site.get(path).data["processed"] for path in paths) == 5
    assert all(site.post(f"/v1/instances/{request}/restore").status == 200 for request in requests)


def test_a_restored_request_stays_for_another_retention_period(site, finished):
    request = finished()
    site.pass_minutes(YEAR + 1)
    assert site.post(f"/v1/instances/{request}/restore").status == 200
    site.pass_minutes(YEAR - 1)
    assert not is_archived(site, request)
    site.pass_minutes(24 * 60)
    assert is_archived(site, request)


def test_restoring_before_the_table_is_cleared_loses_nothing(site, finished):
    request = finished(business_key="K")
    before = everything(site, request)
    begin_job(site, "archive", retention_days=0)
    triggers = site.host.triggers
    while not is_archived(site, request):
        assert triggers.job_page() or triggers.step() or triggers.relay()
    assert in_the_table(site, request)
    assert site.post(f"/v1/instances/{request}/restore").status == 200
    site.settle()
    assert everything(site, request) == before


@pytest.mark.parametrize("keeps_last", [True, False])
def test_a_kill_at_any_commit_of_archiving_or_restoring_loses_nothing(site, finished, keeps_last):
    request = finished(business_key="K")
    before, path = everything(site, request), f"/v1/instances/{request}/restore"
    for commits in count():
        site.settle()
        begin_job(site, "archive", retention_days=0)
        cut_short = killed_after(site, commits, site.settle, keeps_last=keeps_last)
        restart(site)
        assert (is_archived(site, request), in_the_table(site, request)) == (True, [])
        body, key = {"retain_until": to_datetime(0)}, f"restore-{commits}"
        cut_short |= killed_after(site, commits, lambda b=body, k=key: site.post(path, b, key=k), keeps_last=keeps_last)
        assert site.post(path, body, key=key).status == 200
        assert everything(site, request) == before
        if not cut_short:
            break
    assert commits > 5


def test_a_request_with_more_rows_than_a_transaction_holds_moves_whole(site):
    people = [f"u{n}" for n in range(150)]
    site.hire([{"id": user, "name": user, "roles": ["all"]} for user in people], [])
    site.publish(Graph().approval("A", "role:all", approvalMode="countersign").line())
    request = site.start()
    site.approve(request, *people)
    history = site.history(request)
    run_job(site, "archive", retention_days=0)
    assert not any(site.by(user).items("/v1/tasks?state=done") for user in people)
    assert site.post(f"/v1/instances/{request}/restore").status == 200
    assert site.history(request) == history
    assert all(len(site.by(user).items("/v1/tasks?state=done")) == 1 for user in people)


def test_a_child_stays_while_its_parent_runs(site):
    site.publish(Graph().line(), "child")
    site.publish(Graph().node("call", "subprocess", definitionId="child").approval("A", "ann").line())
    parent = site.start()
    site.settle()
    assert run_job(site, "archive", retention_days=0)["processed"] == 0
    site.approve(parent, "ann")
    assert run_job(site, "archive", retention_days=0)["processed"] == 2


def test_only_a_manager_restores_and_only_what_is_archived(site, finished):
    path = f"/v1/instances/{finished()}/restore"
    assert site.post(path).refusal == (409, "STATE_CONFLICT")
    run_job(site, "archive", retention_days=0)
    assert [caller.post(path).status for caller in (site.by("stu"), site.by("dan"), site.neighbour())] == [
        403,
        404,
        404,
    ]


def test_a_damaged_archive_is_reported_and_left_alone(site, finished):
    request = finished()
    run_job(site, "archive", retention_days=0)
    site.runtime.blobs.put(f"{site.namespace}/archive/{request}.json.gz", b"not an archive")
    assert site.post(f"/v1/instances/{request}/restore").refusal == (503, "UNAVAILABLE")
    assert is_archived(site, request)
