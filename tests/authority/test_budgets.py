"""Duplicates, budgets and split requests."""

import threading
from datetime import UTC, datetime

import pytest
from moto import mock_aws
from moto.dynamodb.responses import DynamoHandler

from signoff.host.emulator import create_table
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.model.times import to_ms
from tests.authority.company import (
    asked,
    flow,
    organise,
    try_start,
)
from tests.host.races import at_once
from tests.support.site import Site


@pytest.fixture
def site(site):
    return organise(site)


UNIQUE = {"unique": [["vendor", "invoice"]]}
INVOICE = {"amount": 1, "vendor": "Acme", "invoice": "A-1"}
SPEND = {"totals": {"spend": "amount"}}
BUDGET = SPEND | {"validations": [{"check": "$total.spend <= 100000", "message": "Over budget"}]}
DAY = 24 * 60


def sums(site):
    return {tuple(each["by"].values()): each["sum"] for each in site.items("/v1/totals/spend/sums") if each["sum"]}


def test_an_invoice_is_taken_while_its_request_runs_or_is_approved(site):
    site.publish(flow(settings=UNIQUE))
    first, again = site.start(INVOICE), INVOICE | {"vendor": " ACME\u200b", "invoice": "a-1 "}
    assert try_start(site, again).error["details"]["instance_id"] == first
    stranger = try_start(site, again, "sam")
    assert (stranger.status, first in stranger.content.decode()) == (409, False)
    other = site.start(INVOICE | {"invoice": "A-2"})
    assert site.act(other, "ann", "approve", data={"invoice": "A-1"}).status == 409
    site.act(first, "ann", "reject")
    site.approve(other, "ann", data={"invoice": "A-1"})
    assert [try_start(site, data).status for data in (INVOICE, INVOICE | {"invoice": "A-2"})] == [409, 201]


def test_archiving_does_not_free_an_invoice(site):
    site.publish(flow(settings=UNIQUE))
    request = site.start(INVOICE)
    site.approve(request, "ann")
    site.pass_minutes(400 * DAY)
    site.post("/v1/jobs", {"kind": "archive"})
    site.settle()
    assert (site.get(f"/v1/instances/{request}").status, try_start(site, INVOICE).status) == (404, 409)


def test_making_fields_unique_covers_earlier_requests(site):
    site.publish(flow())
    approved, running = site.start(INVOICE), site.start(INVOICE | {"invoice": "A-2"})
    site.approve(approved, "ann")
    site.publish(flow(settings=UNIQUE), version="v2")
    site.settle()
    assert [try_start(site, INVOICE | {"invoice": name}).status for name in ("A-1", "A-2")] == [409, 409]
    site.act(running, "ann", "reject")
    assert try_start(site, INVOICE | {"invoice": "A-2"}).status == 201


def test_a_reservation_follows_its_request(site):
    site.put("/v1/totals/spend", {"by": ["centre"], "period": "quarter"})
    site.publish(flow(settings=BUDGET))
    site.publish(flow(settings=SPEND), "other")
    moved, dropped = site.start({"amount": 10, "centre": "IT"}), site.start({"amount": 20, "centre": " it"}, "other")
    assert site.post(
        "/v1/workflow-definitions/flow/preview", {"input": {"amount": 5, "centre": "it"}, "starter": "stu"}
    ).data
    site.act(moved, "ann", "return", target="start")
    assert sums(site) == {("it",): 30}
    site.act(moved, "stu", "resubmit", data={"amount": 15})
    standing = site.by("ann").get(f"/v1/tasks/{site.task_id(moved, 'ann')}").data["totals"]
    assert standing == [{"name": "spend", "amount": 15, "sum": 35, "limit": 100000, "remaining": 99965}]
    assert site.by("stu").get(f"/v1/instances/{moved}/progress").data["totals"] == []
    site.approve(moved, "ann", data={"centre": "HR"})
    assert sums(site) == {("it",): 20, ("hr",): 15}
    site.act(dropped, "ann", "reject")
    assert (try_start(site, {"amount": -1}).status, sums(site)) == (400, {("hr",): 15})
    assert site.put("/v1/totals/spend", {"period": "year"}).status == 409


def test_split_requests_add_up_within_a_rolling_window(site):
    site.put("/v1/totals/spend", {"by": ["$starter.id"], "period": 30})
    site.publish(flow("starter-managers-until:$approver.attributes.limit >= $total.spend", SPEND))
    chains = []
    for starter, days in (("stu", 29), ("sam", 0), ("stu", 30), ("stu", 0)):
        chains.append(len(asked(site, site.start({"amount": 900}, starter=starter))))
        site.pass_minutes(days * DAY)
    assert chains == [1, 1, 2, 1]


def test_an_edit_of_an_old_request_counts_later_ones_and_keeps_its_period(site):
    site.put("/v1/totals/spend", {"period": 30})
    site.publish(flow(settings=BUDGET))
    old = site.start({"amount": 1})
    site.pass_minutes(5 * DAY)
    site.start({"amount": 90000})
    assert site.act(old, "ann", "approve", data={"amount": 90000}).status == 400


@pytest.fixture(params=["sqlite", "moto"])
def racing_site(request, tmp_path, monkeypatch):
    if request.param == "sqlite":
        yield request.getfixturevalue("site")
        return
    # DynamoDB makes each call atomic. Moto does not, so its calls take turns.
    turn, answer = threading.Lock(), DynamoHandler.call_action

    def in_turn(handler):
        with turn:
            return answer(handler)

    monkeypatch.setattr(DynamoHandler, "call_action", in_turn)
    with mock_aws():
        dynamodb = Service("dynamodb")
        create_table(dynamodb, "items")
        site = Site.open(tmp_path, table=DynamoTable(dynamodb, "items", lambda _: None))
        yield site.hire()
        site.host.close()


def test_of_twenty_requests_at_once_exactly_three_stay_within_the_budget(racing_site):
    site = racing_site
    site.put("/v1/totals/spend", {"period": "year"})
    site.publish(flow(settings=BUDGET | UNIQUE))
    answers = at_once(lambda _: try_start(site, {"amount": 30000}), range(20))
    assert (sorted(each.status for each in answers), sums(site)) == ([201] * 3 + [400] * 17, {(): 90000})
    answers = at_once(lambda _: try_start(site, INVOICE), range(8))
    assert sorted(each.status for each in answers) == [201] + [409] * 7


def test_a_period_begins_in_the_totals_zone_and_an_edit_stays_in_the_period_of_the_start(site):
    site.put("/v1/totals/spend", {"period": "quarter", "timezone": "Asia/Shanghai"})
    site.publish(flow(settings=SPEND))
    site.clock.now = to_ms(datetime(2040, 3, 31, 15, 59, tzinfo=UTC))
    early = site.start({"amount": 1})
    site.pass_minutes(2)
    site.start({"amount": 20})
    site.approve(early, "ann", data={"amount": 3})
    listed = [(each["period"], each["sum"]) for each in site.items("/v1/totals/spend/sums")]
    assert listed == [("2040-Q2", 20), ("2040-Q1", 3)]


def test_sums_are_listed_for_a_manager_of_a_process_that_uses_the_total(site):
    site.put("/v1/totals/spend", {"period": "year"})
    site.publish(flow(settings=SPEND))
    grants = [{"subject": "user:sam", "right": "MANAGE"}, {"subject": "user:dan", "right": "DESIGN"}]
    assert site.put("/v1/workflow-definitions/flow/grants", {"grants": grants}).data
    assert [site.by(user).get("/v1/totals/spend/sums").status for user in ("sam", "dan", "stu")] == [200, 403, 403]
