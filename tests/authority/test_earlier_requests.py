"""A version that brings in unique fields or a total covers the requests of earlier versions too."""

from contextlib import contextmanager
from functools import partial

import pytest
from msgspec.structs import astuple, replace

from signoff_core.ports.table import Delete
from signoff_core.services.definitions import catalog, counting, lookup
from signoff_core.services.definitions.repository import DEFINITIONS, VERSIONS
from signoff_core.services.delivery import doctor
from signoff_core.services.instances.commands import counting as counting_instances
from signoff_core.store.session import Session
from tests.authority.company import SCHEMA, flow, organise, try_start
from tests.authority.test_budgets import BUDGET, DAY, INVOICE, SPEND, UNIQUE, sums
from tests.isolation.damaging import damage
from tests.jobs.driving import begin_job, run_job
from tests.support.graphs import Graph, one_step


@pytest.fixture
def site(site):
    assert site.put("/v1/totals/spend", {"period": 30}).data
    organise(site).publish(flow())
    return site


def bring_in(site, settings, version="v2"):
    site.publish(flow(settings=settings), version=version)
    site.pass_minutes(2)


def archived(site, data):
    request = site.start(data)
    site.approve(request, "ann")
    site.pass_minutes(DAY)
    run_job(site, kind="archive", retention_days=0)
    assert site.get(f"/v1/instances/{request}").status == 404
    return request


def test_an_invoice_that_was_archived_before_the_rule_came_is_taken(site):
    archived(site, INVOICE)
    site.pass_minutes(400 * DAY)
    bring_in(site, UNIQUE)
    assert try_start(site, INVOICE).status == 409


def test_a_request_on_an_earlier_version_neither_repeats_an_invoice_nor_leaves_its_own_free(site):
    old, other = site.start({"amount": 1}), INVOICE | {"invoice": "A-2"}
    bring_in(site, UNIQUE)
    site.start(INVOICE)
    assert site.act(old, "ann", "approve", data=INVOICE).status == 409
    site.approve(old, "ann", data=other)
    pinned = site.post("/v1/instances", {"definition": "flow", "version": "v1", "input": INVOICE, "starter": "stu"})
    assert (try_start(site, other).status, pinned.status) == (409, 409)


def test_a_budget_that_comes_in_mid_period_counts_what_has_been_spent_in_it(site):
    site.approve(site.start({"amount": 1000000}), "ann")
    site.pass_minutes(30 * DAY)
    archived(site, {"amount": 50000})
    approved, running, rejected = (site.start({"amount": amount}) for amount in (30000, 10000, 7))
    site.approve(approved, "ann")
    site.act(rejected, "ann", "reject")
    closed_history = site.history(approved)
    bring_in(site, BUDGET)
    assert (sums(site), try_start(site, {"amount": 10001}).status) == ({(): 90000}, 400)
    assert site.history(approved) == closed_history
    site.act(running, "ann", "reject")
    assert sums(site) == {(): 80000}


def test_a_request_on_an_earlier_version_counts_as_it_is_started_and_edited(site):
    old = site.start({"amount": 1})
    bring_in(site, SPEND)
    site.approve(old, "ann", data={"amount": 20})
    assert site.post(
        "/v1/instances", {"definition": "flow", "version": "v1", "input": {"amount": 300}, "starter": "stu"}
    ).data
    assert sums(site) == {(): 320}


def test_dropping_a_total_and_bringing_it_back_counts_nothing_twice(site):
    restored = archived(site, {"amount": 1})
    site.approve(site.start({"amount": 20}), "ann")
    edited = site.start({"amount": 300})
    bring_in(site, SPEND)
    site.approve(edited, "ann")
    site.approve(site.start({"amount": 4000}), "ann")
    assert site.post(f"/v1/instances/{restored}/restore", {}).data
    bring_in(site, {}, "v3")
    site.start({"amount": 50000})
    bring_in(site, SPEND, "v4")
    assert sums(site) == {(): 54321}


def test_an_earlier_amount_is_computed_as_the_new_version_would_and_a_bad_one_adds_nothing(site):
    site.start({"amount": 5})
    site.start({"amount": -1})
    settings = {"computed": {"gross": "amount * 2"}, "totals": {"spend": "gross"}}
    site.publish(one_step(), version="v2", schema=SCHEMA | {"required": ["amount"]}, settings=settings)
    site.settle()
    assert sums(site) == {(): 10}


def test_a_request_that_migrates_is_held_against_the_whole_sum(site):
    requests = [site.start({"amount": 60000}) for _ in range(2)]
    bring_in(site, BUDGET)
    assert [site.post(f"/v1/instances/{each}/migrate", {"version": "v2"}).status for each in requests] == [409, 409]
    assert sums(site) == {(): 120000}


@pytest.mark.parametrize("is_paid", [True, False])
def test_of_requests_that_already_share_an_invoice_each_keeps_it_taken(site, is_paid):
    kept, *others = (site.start(INVOICE) for _ in range(3))
    if is_paid:
        site.approve(kept, "ann")
    bring_in(site, UNIQUE)
    for other in others:
        assert site.post(f"/v1/instances/{other}/migrate", {"version": "v2"}).status == 409
        site.act(other, "ann", "reject")
        assert try_start(site, INVOICE).status == 409


@pytest.mark.parametrize(
    ("computed", "fields"), [({}, {"key": {"type": "string", "default": "HQ"}}), ({"key": "amount * 2"}, {})]
)
def test_an_earlier_request_is_compared_with_the_new_versions_defaults_and_computed_fields(site, computed, fields):
    site.approve(site.start(INVOICE), "ann")
    edited = site.start({"amount": 1})
    settings = {"unique": [["invoice", "key"]], "computed": computed}
    site.publish(
        one_step(), version="v2", schema=SCHEMA | {"properties": SCHEMA["properties"] | fields}, settings=settings
    )
    site.settle()
    assert [try_start(site, INVOICE).status, site.act(edited, "ann", "approve", data=INVOICE).status] == [409, 409]


def test_correcting_a_formula_counts_earlier_requests_again(site):
    site.approve(site.start({"amount": 100, "gross": 0}), "ann")
    approved_meanwhile, _ = site.start({"amount": 20}), site.start({"amount": 3})
    bring_in(site, {"computed": {"gross": "amount * 2"}, "totals": {"spend": "gross"}})
    site.approve(approved_meanwhile, "ann")
    assert sums(site) == {(): 246}
    bring_in(site, {"computed": {"gross": "amount * 3"}, "totals": {"spend": "gross"}}, "v3")
    assert sums(site) == {(): 369}
    bring_in(site, SPEND, "v4")
    assert sums(site) == {(): 123}


def test_a_request_that_was_only_counted_records_no_sum_for_a_back_test_to_blame_it_with(site):
    first, _ = site.start({"amount": 60000}), site.start({"amount": 50000})
    bring_in(site, BUDGET)
    assert [(each["amount"], each.get("sum")) for each in site.history(first, "total.reserved")] == [(60000, None)]
    assert run_job(site, "backtest", definition="flow", specification=flow(settings=BUDGET))["report"] == []


def publish_and_let_commands_wait(site, monkeypatch, settings, while_waiting):
    site.publish(flow(settings=settings), version="v2")
    monkeypatch.setitem(vars(site.runtime), "pause", lambda seconds: while_waiting())


@pytest.mark.parametrize(
    ("settings", "earlier", "later", "status"),
    [
        (UNIQUE, INVOICE, INVOICE, 409),
        (BUDGET, {"amount": 90000}, {"amount": 10001}, 400),
        (BUDGET, {"amount": 150000}, {"amount": 0}, 400),
        (BUDGET, INVOICE, INVOICE, 201),
    ],
)
def test_a_start_just_after_the_publish_waits_until_earlier_requests_count(
    site, monkeypatch, settings, earlier, later, status
):
    site.start(earlier)
    publish_and_let_commands_wait(site, monkeypatch, settings, site.settle)
    assert try_start(site, later).status == status


def test_while_a_long_count_goes_on_only_what_claims_or_reserves_is_refused(site, monkeypatch):
    edited, approved, rejected = (site.start({"amount": 1}) for _ in range(3))
    publish_and_let_commands_wait(site, monkeypatch, BUDGET | UNIQUE, partial(site.clock.advance, 4000))
    for answer in (try_start(site, INVOICE), site.act(edited, "ann", "approve", data={"amount": 2})):
        assert (answer.status, answer.error["details"]["message_id"]) == (503, "request.still_counting")
    assert [site.act(approved, "ann", "approve").status, site.act(rejected, "ann", "reject").status] == [200, 200]
    site.settle()
    assert (try_start(site, INVOICE).status, sums(site)) == (201, {(): 3})


def test_a_count_takes_every_request_however_many_effects_it_needs(site, monkeypatch):
    monkeypatch.setattr(counting_instances, "_INSTANCES_PER_EFFECT", 2)
    for request in [site.start({"amount": 1}) for _ in range(7)][:3]:
        site.approve(request, "ann")
    site.publish(flow(settings=BUDGET), version="v2")
    site.publish(flow(settings=BUDGET | UNIQUE), version="v3")
    site.settle()
    assert (try_start(site, INVOICE).status, sums(site)) == (201, {(): 8})


def test_the_doctor_begins_a_lost_count_again(site):
    site.start(INVOICE)
    site.settle()
    site.publish(flow(settings=UNIQUE), version="v2")
    with site.runtime.stream.take(100) as entries:
        site.runtime.store.batch_write(list(map(Delete, entries)))
    site.pass_minutes(20)
    assert try_start(site, INVOICE).status == 503
    [fault] = doctor.examine(site.runtime, site.runtime.store.every_item(), repair=True)
    site.settle()
    assert ("being counted" in fault.what, try_start(site, INVOICE).status) == (True, 409)


@pytest.fixture
def long_count(site, monkeypatch):
    """Within it, a count does not end, and has already gone on for too long to wait for."""

    @contextmanager
    def holding(specification, name="flow"):
        with monkeypatch.context() as patch:
            held = []
            patch.setattr(counting, "note_end", lambda session, effect: held.append(effect))
            site.publish(specification, name, version="v2")
            site.pass_minutes(0.5)
            yield
        counting.note_end(Session(site.runtime, site.namespace), *held)
        site.pass_minutes(0.2)

    return holding


def test_another_process_waits_for_a_count_only_if_it_shares_the_total(site, long_count):
    site.publish(flow(settings=BUDGET), "sharing")
    site.publish(flow(settings=UNIQUE), "apart")
    site.start({"amount": 90000})
    with long_count(flow(settings=BUDGET)):
        assert [try_start(site, INVOICE, definition=name).status for name in ("sharing", "apart")] == [503, 201]
    assert try_start(site, {"amount": 90000}, definition="sharing").status == 400


def test_a_damaged_process_does_not_stop_another_that_shares_its_total(site):
    site.publish(flow(settings=BUDGET), "sharing")
    bring_in(site, BUDGET)
    session = Session(site.runtime, site.namespace)
    damage(site, *astuple(DEFINITIONS.key(lookup.find(session, "sharing").id))[:2])
    assert try_start(site, INVOICE).status == 201


def test_a_count_goes_past_a_request_that_has_lost_its_data(site):
    broken = site.start({"amount": 1})
    site.start(INVOICE)
    damage(site, f"request|{broken}", "data", lose=True)
    bring_in(site, UNIQUE)
    assert [try_start(site, data).status for data in (INVOICE, INVOICE | {"invoice": "A-2"})] == [409, 201]


def test_a_sub_process_begins_within_seconds_of_a_long_count(site, long_count):
    site.start({"amount": 1})
    with long_count(flow(settings=BUDGET)):
        calling = Graph().node("call", "subprocess", definitionId="flow").line()
        site.publish(calling.specification(schema=SCHEMA), "parent")
        site.start(INVOICE, "parent")
        for _ in range(8):
            site.pass_minutes(1)
        assert len(site.by("ann").items("/v1/tasks")) == 1
    assert len(site.by("ann").items("/v1/tasks")) == 2


def test_a_job_that_would_reserve_too_early_comes_back_later(site, long_count):
    site.start({"amount": 1})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting_instances, "_count", lambda session, instance_id: None)
        with long_count(flow(settings=BUDGET)):
            job = begin_job(site, "migration", definition="flow", version="v2")
            site.pass_minutes(1)
            assert (site.get(job).data["state"], sums(site)) == ("running", {})
    assert (site.get(job).data["state"], sums(site)) == ("done", {(): 1})


def test_a_request_cannot_slip_past_a_count_by_being_restored(site, long_count):
    path = f"/v1/instances/{archived(site, INVOICE)}/restore"
    with long_count(flow(settings=UNIQUE)):
        assert site.post(path, {}).status == 503
    assert (site.post(path, {}).status, try_start(site, INVOICE).status) == (200, 409)


def test_a_request_on_a_version_that_cannot_be_loaded_does_not_hold_up_the_count(site):
    site.approve(site.start({"amount": 1}), "ann")
    site.publish(flow("bob"), version="v2")
    site.settle()
    session = Session(site.runtime, site.namespace)
    ids = lookup.find(session, "flow").id, "v1"
    VERSIONS.save(session, replace(VERSIONS.get(session, *ids), digest="0" * 64), *ids)
    session.commit()
    catalog.load.cache_clear()
    site.publish(flow("bob", settings=UNIQUE), version="v3")
    site.settle()
    assert try_start(site, INVOICE).status == 201
