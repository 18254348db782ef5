import pytest

from tests.jobs.driving import begin_job, killed_after, restart, run_job
from tests.support.graphs import Graph


def waiting_at(site, rule, **settings):
    site.publish(Graph().approval("A", rule, **settings).line())
    return site.start()


def leave(site, user, **others):
    users = [{"id": user, "name": user, "active": False}, *({"id": k, "name": k, **v} for k, v in others.items())]
    site.hire(users, [])


@pytest.mark.parametrize(
    ("rule", "leaver", "newcomer"),
    [
        ("role:dept-manager", "mia", {"roles": ["dept-manager"]}),
        ("post:cfo", "cfo", {"posts": ["cfo"]}),
        ("group:audit", "fay", {"groups": ["audit"]}),
        ("dept:hq", "ceo", {"department": "hq"}),
    ],
)
def test_a_task_that_came_from_a_position_goes_to_its_new_holder(site, rule, leaver, newcomer):
    request = waiting_at(site, rule)
    leave(site, leaver, dan=newcomer)
    job = run_job(site, "handover", user=leaver, successor="eve")
    assert (site.open_tasks(request), job["counts"]) == (["A:dan"], {"worked-out": 1})
    assert site.approve(request, "dan")["status"] == "approved"


def test_a_leaders_task_follows_the_department(site):
    request = waiting_at(site, "starter-leader")
    site.hire([], [{"id": "north", "name": "North", "leaders": ["dan"]}])
    run_job(site, "handover", user="mia")
    assert site.open_tasks(request) == ["A:dan"]


def test_a_task_that_named_the_person_goes_to_the_successor(site):
    request = waiting_at(site, "ann")
    job = run_job(site, "handover", user="ann", successor="bob")
    assert (site.open_tasks(request), job["counts"]) == (["A:bob"], {"successor": 1})
    assert site.by("ann").items("/v1/tasks") == []


@pytest.mark.parametrize(
    ("successor", "reason"),
    [
        ({}, "name a successor"),
        ({"successor": "bob"}, "already has a vote"),
        ({"successor": "stu"}, "excludes the starter"),
    ],
)
def test_a_task_that_cannot_move_stays_and_is_reported(site, successor, reason):
    request = waiting_at(site, "ann,bob", approvalMode="countersign")
    (finding,) = run_job(site, "handover", user="ann", **successor)["report"]
    assert (finding["instance_id"], finding["outcome"]) == (request, "unresolved")
    assert reason in finding["remarks"][0]["message"]
    assert site.open_tasks(request) == ["A:ann", "A:bob"]


def test_colleagues_in_the_same_role_carry_on_alone(site):
    request = waiting_at(site, "role:finance", approvalMode="countersign")
    site.approve(request, "fred")
    leave(site, "fay")
    run_job(site, "handover", user="fay")
    assert site.instance(request)["status"] == "approved"


def test_leaving_never_puts_a_quorum_out_of_reach(site):
    request = waiting_at(site, "role:finance", approvalMode="countersign", minApprovals=2)
    leave(site, "fay")
    run_job(site, "handover", user="fay", successor="dan")
    assert site.open_tasks(request) == ["A:dan", "A:fred"]


def test_a_waiting_task_is_handed_over_in_its_place(site):
    request = waiting_at(site, "ann,bob,cat", approvalMode="sequential")
    run_job(site, "handover", user="bob", successor="dan")
    site.approve(request, "ann")
    assert site.open_tasks(request) == ["A:dan"]


def test_a_borrowed_task_goes_back_to_its_owner(site):
    request = waiting_at(site, "ann")
    assert site.act(request, "ann", "delegate", user="bob").status == 200
    assert run_job(site, "handover", user="bob", successor="dan")["counts"] == {"given-back": 1}
    assert site.open_tasks(request) == ["A:ann"]


@pytest.mark.parametrize(
    ("parameters", "named"),
    [
        ({"user": "nobody"}, "nobody"),
        ({"user": "ann", "successor": "gone"}, "gone"),
        ({"user": "ann", "successor": "ann"}, "own"),
    ],
)
def test_a_handover_with_the_wrong_people_is_refused(site, parameters, named):
    answer = site.post("/v1/jobs", {"kind": "handover", **parameters})
    assert (answer.status, named in answer.error["message"]) == (400, True)
    assert site.items("/v1/jobs") == []


def test_the_report_names_a_step_as_people_know_it(site):
    site.publish(Graph().approval("A", "ann", title="Finance").line())
    site.start()
    [finding] = run_job(site, "handover", user="ann")["report"]
    assert [remark["node_title"] for remark in finding["remarks"]] == ["Finance"]


def test_a_handover_of_5000_tasks_survives_being_killed_halfway(site):
    site.publish(Graph().approval("A", "ann").line())
    for _ in range(5000):
        site.start()
    site.settle()
    path = begin_job(site, "handover", user="ann", successor="bob")
    assert killed_after(site, 2500, site.settle)
    halfway = site.get(path).data
    assert (halfway["state"], 2000 < halfway["processed"] < 3000) == ("running", True)
    assert killed_after(site, 777, lambda: restart(site), keeps_last=False)
    restart(site)
    job = site.get(path).data
    assert (job["state"], job["processed"], job["counts"]) == ("done", 5000, {"successor": 5000})
    assert site.by("ann").items("/v1/tasks") == []
    tasks = site.by("bob").items("/v1/tasks?limit=100")
    assert (len(tasks), len({task["instance_id"] for task in tasks})) == (5000, 5000)
    assert len(site.items(f"{path}/report?limit=100")) == 5000
