import tracemalloc

import pytest

from signoff_core.engine import backtest
from tests.jobs.driving import begin_job, run_job
from tests.migration.moves import line, move
from tests.support.engine import Case
from tests.support.graphs import REJECTED, Graph


def expense(threshold=5000, finance="role:finance"):
    graph = Graph().approval("boss", "starter-leader", fieldPermissions={"amount": "write"})
    graph.node("size", "condition").approval("finance", finance, approvalMode="any").approval("appeal", "ceo")
    graph.chain("start", "boss", "size", "end").edge("size", "finance", condition=f"amount > {threshold}", order=1)
    return graph.edge("finance", "end").edge("boss", "appeal", edgeType=REJECTED).edge("appeal", "end")


@pytest.fixture
def past(site):
    """By what happened to each."""
    site.publish(expense())
    names = ("small", "middling", "large", "raised", "appealed", "resubmitted", "transferred", "running")
    amounts = (10, 3000, 9000, 10, 3000, 10, 9000, 3000)
    made = {name: site.start({"amount": amount}) for name, amount in zip(names, amounts, strict=True)}
    for name in ("small", "middling", "large", "transferred"):
        site.approve(made[name], "mia")
    site.approve(made["large"], "fay")
    site.approve(made["raised"], "mia", data={"amount": 3000})
    assert site.act(made["appealed"], "mia", "reject").status == 200
    assert site.act(made["resubmitted"], "mia", "return", target="start").status == 200
    assert site.act(made["resubmitted"], "stu", "resubmit", data={"amount": 3000}).status == 200
    assert site.act(made["transferred"], "fay", "transfer", user="dan").status == 200
    return made


def differing(job, past):
    by_id = {finding["instance_id"]: finding["remarks"] for finding in job["report"]}
    return {name: by_id[request] for name, request in past.items() if request in by_id}


def test_a_version_does_not_differ_from_its_own_requests_even_after_people_move(site, past):
    site.hire([{"id": "eve", "name": "Eve", "roles": ["finance"]}], [])
    job = run_job(site, "backtest", definition="flow", version="v1")
    assert (job["counts"], job["report"]) == ({"same": len(past)}, [])


def test_a_lower_threshold_names_those_who_would_meet_another_step(site, past):
    job = run_job(site, "backtest", definition="flow", specification=expense(threshold=1000).specification())
    found = differing(job, past)
    assert set(found) == {"middling", "raised", "resubmitted", "running"}
    assert [(r["outcome"], r["node_id"], r["after"]) for r in found["raised"]] == [
        ("added", "finance", ["fay", "fred"])
    ]


def test_another_rule_names_those_whose_approvers_would_differ(site, past):
    found = differing(
        run_job(site, "backtest", definition="flow", specification=expense(finance="cfo").specification()), past
    )
    assert set(found) == {"large", "transferred"}
    assert [(r["before"], r["after"]) for r in found["large"]] == [(["fay", "fred"], ["cfo"])]


def test_the_open_draft_is_tested_by_default_and_nothing_is_changed(site, past):
    assert site.post("/workflow-definitions/flow/draft").status == 200
    assert (
        site.put("/workflow-definitions/flow", {"name": "Flow", "definitionJson": expense(9000).drawing()}).status
        == 200
    )
    before = site.items("/v1/instances")
    found = differing(run_job(site, "backtest", definition="flow"), past)
    assert {name: remarks[0]["outcome"] for name, remarks in found.items()} == {
        "large": "removed",
        "transferred": "removed",
    }
    assert site.items("/v1/instances") == before


def test_input_that_the_draft_would_refuse_is_a_difference(site, past):
    schema = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "maximum": 5000}}}
    found = differing(
        run_job(site, "backtest", definition="flow", specification=expense().specification(schema=schema)), past
    )
    assert {name: remarks[0]["outcome"] for name, remarks in found.items()} == {
        "large": "input",
        "transferred": "input",
    }


def test_a_draft_that_could_not_be_published_is_refused_with_its_problems(site, past):
    broken = Graph().approval("A", "ann").chain("start", "A").specification()
    answer = site.post("/v1/jobs", {"kind": "backtest", "definition": "flow", "specification": broken})
    assert (answer.status, bool(answer.error["details"]["problems"])) == (400, True)


@pytest.mark.parametrize(
    "play",
    [
        lambda case: case.approve("mia"),
        lambda case: case.approve("mia", data={"amount": 9000}).reject("fay"),
        lambda case: case.reject("mia").approve("ceo"),
    ],
)
def test_the_run_that_a_draft_is_held_against_is_the_route_that_the_request_took(play):
    case = play(Case(expense(), {"amount": 10}))
    route = backtest.rerun(backtest.Past.of(case.state, case.history, {"amount": 10}), case.process, case.facts)
    assert (list(route.nodes), route.ending) == ([event.node_id for event in case.events("node.entered")], case.status)


def test_a_rejection_follows_its_step_through_a_migration_that_renames_it():
    def appealable(step):
        return line(f"{step}:ann").approval("B", "bob").edge(step, "B", edgeType=REJECTED).edge("B", "end")

    case = move(Case(appealable("A")).reject("ann"), appealable("X"), {"A": "X"})
    route = backtest.rerun(backtest.Past.of(case.state, case.history, {}), case.process, case.facts)
    assert list(route.nodes) == ["start", "X", "B", "end"]


def test_memory_does_not_grow_with_the_number_of_requests(site):
    """`make bench` measures the whole function at 10,000."""
    site.publish(expense())

    def peak_after(more):
        for _ in range(more):
            site.start({"amount": 3000, "notes": "x" * 20_000})
        site.settle()
        path = begin_job(site, "backtest", definition="flow", specification=expense(1000).specification())
        site.runtime.store.fold_journal()
        tracemalloc.start()
        try:
            site.settle()
            return tracemalloc.get_traced_memory()[1], site.get(path).data["processed"]
        finally:
            tracemalloc.stop()

    (few, first), (many, second) = peak_after(25), peak_after(100)
    assert (first, second) == (25, 125)
    assert many < 2 * few
