import signal
import sys
from decimal import Decimal
from itertools import combinations

import pytest

from signoff.client.worker import Worker
from signoff.projects.workers import accounts
from signoff_core.checks import check_specification
from tests.host.processes import eventually, running, served
from tests.sdk.connecting import client_of
from tests.support.templates import PROJECT, specification_of

DAY = 24 * 60
WORKER = accounts.__file__
SERVERS = {
    "item": "Servers",
    "lines": [{"qty": 2, "price": 25000}],
    "supplier": "Harbour",
    "quote": "Q-1",
    "new_supplier": True,
}


def costing(amount, **fields):
    return SERVERS | {"lines": [{"qty": 1, "price": amount}], "new_supplier": False} | fields


@pytest.mark.parametrize("name", PROJECT.processes)
def test_an_example_is_clean_titled_and_drawn_without_overlap(name):
    specification = specification_of(name)
    report = check_specification(specification)
    assert report.problems == report.warnings == []
    nodes = specification["body"]["graph"]["nodes"]
    fields = specification["input_type"]["schema"]["properties"].values()
    assert all("title" in each for each in [*fields, *(node["data"] for node in nodes)])
    assert all(abs(a["x"] - b["x"]) >= 200 or abs(a["y"] - b["y"]) >= 80 for a, b in combinations(nodes, 2))


@pytest.mark.parametrize(("amount", "people"), [(5000, ["lina"]), (Decimal("5000.01"), ["lina", "sofia", "fang"])])
def test_an_expense_above_5000_is_countersigned(site, amount, people):
    request = site.start({"purpose": "Trip", "amount": amount}, "expense", "alex")
    assert site.approve(request, *people)["status"] == "approved"


def test_long_leave_escalates_when_the_manager_is_silent_and_then_goes_to_hr(site):
    request = site.start({"first_day": "2030-01-07", "last_day": "2030-01-14"}, "leave", "alex")
    site.pass_minutes(7 * DAY)
    assert site.approve(request, "ming", "jing")["status"] == "approved"


def test_a_large_purchase_passes_three_reviews_and_the_cfo(site):
    request = site.start(SERVERS, "purchase", "alex")
    site.approve(request, "lina", "ming", "omar", "sofia")
    site.settle()
    site.approve(site.instance(request)["children"][0], "tom", data={"risk": "Medium"})
    site.settle()
    ended = site.approve(request, "grace")
    assert (ended["status"], ended["data"]["supplier_risk"]) == ("approved", "Medium")


def test_a_changed_amount_sends_a_purchase_back_to_the_manager(site):
    request = site.start(costing(20000), "purchase", "alex")
    site.approve(request, "lina")
    site.approve(request, "sofia", data={"lines": costing(60000)["lines"]})
    assert site.open_tasks(request) == ["manager:lina"]


def test_a_purchase_is_not_reviewed_by_its_starter_or_by_its_approver(site):
    request = site.start(costing(100), "purchase", "alex")
    site.approve(request, "lina")
    assert [site.act(request, "sofia", "transfer", user=user).status for user in ("alex", "lina")] == [403, 403]


def test_a_purchase_graph_that_lets_50000_past_the_cfo_does_not_publish():
    specification = specification_of("purchase")
    edge = next(edge for edge in specification["body"]["graph"]["edges"] if edge["id"] == "size-cfo")
    edge["data"]["condition"] = "amount > 50000"
    [problem] = check_specification(specification).problems
    assert problem.sample["amount"] == 50000


def test_split_purchases_reach_a_higher_manager_and_a_quote_is_taken_once(site):
    parts = [site.start(costing(9000, quote=f"Q-{part}"), "purchase", "alex") for part in range(3)]
    assert [[task["assignee"] for task in site.instance(each)["tasks"]] for each in parts] == [
        ["lina"],
        ["lina"],
        ["lina", "ming"],
    ]
    again = {"definition": "purchase", "input": costing(1, quote="q-1 ")}
    assert site.by("wei").post("/v1/instances", again).status == 409


@pytest.mark.parametrize(("amount", "waiting"), [(40000, []), (Decimal("40000.01"), ["cfo:grace"])])
def test_a_purchase_over_its_budget_goes_to_the_cfo(site, amount, waiting):
    request = site.start(costing(amount, cost_centre="Sales", category="Software"), "purchase", "alex")
    site.approve(request, "lina", "ming", "wei", "omar", "sofia")
    site.settle()
    assert site.open_tasks(request) == waiting


def test_onboarding_waits_for_the_worker_and_then_a_week(site):
    request = site.start({"name": "Ada Byron", "job_title": "Analyst"}, "onboarding", "lina")
    site.approve(request, "jing", "wei")
    worker = Worker(client_of(site), "accounts", accounts.create_accounts)
    while worker.run_once():
        site.settle()
    site.pass_minutes(7 * DAY - 1)
    assert site.open_tasks(request) == []
    site.pass_minutes(1)
    ended = site.approve(request, "lina")
    assert (ended["status"], ended["data"]["account"]["login"]) == ("approved", "ada.byron")


def test_the_worker_program_does_the_demos_work_and_stops_cleanly(tmp_path):
    with served(tmp_path / "data", "--demo") as site:
        settings = {"SIGNOFF_URL": site.url, "SIGNOFF_TOKEN": site.credential("work:lease", queues=["accounts"]).token}
        with running([sys.executable, WORKER], tmp_path / "worker.log", env=settings) as worker:
            account = eventually(lambda: site.items("/v1/instances?definition=onboarding")[0]["data"].get("account"))
            worker.send_signal(signal.SIGINT)
            assert (account["login"], worker.wait(30)) == ("priya.nair", 0)
