"""The simulation can fail: take a safeguard away, and a seed finds out."""

import pytest

from signoff_core.engine import material
from signoff_core.engine.people import authority
from signoff_core.engine.people.gate import Gate
from signoff_core.services.auth import namespaces
from signoff_core.services.common.runner import Operation, Outcome
from signoff_core.services.delivery import sweep
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.commands import counting
from signoff_core.services.instances.projections import controls, deferring
from signoff_core.services.instances.projections.review import ReviewedChange
from signoff_core.store.session import Session
from tests.simulation.run import QUICK_SHARE, SeedFailed, simulate

pytestmark = pytest.mark.slow


def first_failure(*rules):
    """The first seed that finds one of these rules broken."""
    for seed in range(QUICK_SHARE):
        try:
            simulate(seed)
        except SeedFailed as failure:
            if failure.rule in rules:
                return seed, failure
    pytest.fail(f"no seed broke {rules}")


def test_removing_the_revision_guard_is_caught(monkeypatch):
    save = Session.save

    def unguarded(session, slot, record, *options):
        (Session.put if slot.sk == "state" else save)(session, slot, record, *options)

    monkeypatch.setattr(Session, "save", unguarded)
    assert "two commands share a revision" in str(first_failure("history")[1])


def test_removing_the_receipt_is_caught(monkeypatch):
    monkeypatch.setattr(Operation, "_attempt", lambda self, call, key, work, failures: Outcome(work(call), False))
    assert "applied" in str(first_failure("once")[1])


def test_removing_the_gate_is_caught(monkeypatch):
    monkeypatch.setattr(Gate, "objection", lambda *_: None)
    assert first_failure("eligible")


def test_letting_approvals_outlive_a_change_is_caught(monkeypatch):
    monkeypatch.setattr(material, "impact", lambda *_: material.NO_IMPACT)
    assert first_failure("material")


def test_not_checking_authority_at_the_end_is_caught(monkeypatch):
    monkeypatch.setattr(authority, "is_given", lambda *_: True)
    assert first_failure("authority")


def test_not_releasing_a_reservation_is_caught(monkeypatch):
    monkeypatch.setattr(controls, "_reservations", lambda run: dict(run.state.totals))
    assert first_failure("totals")


def test_not_counting_earlier_requests_in_a_new_total_is_caught(monkeypatch):
    monkeypatch.setattr(counting, "_count", lambda session, instance_id: None)
    assert first_failure("totals")


def test_never_settling_a_reviewed_change_is_caught(monkeypatch):
    monkeypatch.setattr(ReviewedChange, "write", lambda *_, new: None)
    assert first_failure("reviews")


def test_removing_the_sweep_is_caught(monkeypatch):
    monkeypatch.setattr(namespaces, "every", lambda runtime: [])
    assert first_failure("progress")


@pytest.mark.parametrize(("half", "rule"), [("_resend", "children"), ("_relay", "events")])
def test_removing_either_half_of_the_sweep_is_caught(monkeypatch, half, rule):
    monkeypatch.setattr(sweep, half, lambda session, shard, before: 0)
    assert first_failure(rule)


def test_answering_a_replay_with_the_present_state_is_caught(monkeypatch):
    monkeypatch.setattr(instances, "load_at", lambda session, instance_id, seq: instances.load(session, instance_id))
    assert "the results differ" in str(first_failure("replay")[1])


def test_leaving_a_row_in_an_inbox_is_caught(monkeypatch):
    monkeypatch.setattr(deferring, "_KEPT", ("tasks|", "inbox|"))
    assert "stale: [('open'" in str(first_failure("rows")[1])


def test_a_failure_names_its_seed_and_comes_again_from_it(monkeypatch):
    monkeypatch.setattr(sweep, "_relay", lambda session, shard, before: 0)
    seed, failure = first_failure("events")
    assert f"python -m tests.simulation --first {seed}\n" in str(failure)
    with pytest.raises(SeedFailed) as again:
        simulate(seed)
    assert str(again.value) == str(failure)
