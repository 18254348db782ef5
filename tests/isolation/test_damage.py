"""A damaged item harms only what it belongs to."""

from contextlib import closing
from unittest.mock import Mock

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from signoff.cli.main import app
from signoff_core import telemetry
from signoff_core.engine.effects import FireTimer
from signoff_core.model.errors import Unavailable
from signoff_core.model.times import MINUTE
from signoff_core.ports.runtime import Config
from signoff_core.ports.table import Put, StoreFull
from signoff_core.services.delivery import doctor, step
from signoff_core.services.delivery.effects import HANDLERS
from signoff_core.store.outbox import is_outbox_key
from tests.isolation.damaging import damage
from tests.support.graphs import Graph, one_step
from tests.support.site import Site

TIMED = Graph().node("wait", "timer", delayMinutes=5).line()


@pytest.fixture
def alarms(monkeypatch):
    raised = []
    monkeypatch.setattr(telemetry, "measure", lambda name, _: raised.append(name))
    return raised


def faults(site, *, repair=False):
    return list(doctor.examine(site.runtime, site.runtime.store.every_item(), repair=repair))


def run_job(site, **request):
    job = site.post("/v1/jobs", request).data["job"]["id"]
    site.settle()
    return site.get(f"/v1/jobs/{job}").data


@pytest.mark.parametrize("partition", ["pending|", "outbox|"])
def test_a_damaged_timer_is_set_aside_and_every_other_timer_fires(site, partition, alarms):
    sites = [site, site.neighbour("aaa").hire(), site.neighbour("zzz").hire()]
    for each in sites:
        each.publish(TIMED)
    lost = site.start()
    if partition == "pending|":
        site.settle()
    key = damage(site, partition)
    others = [(each, each.start()) for each in sites]
    site.runtime.scheduler.schedules.clear()
    site.pass_minutes(30)

    assert [each.instance(request)["status"] for each, request in others] == ["approved"] * 3
    assert "SetAside" in alarms
    found = " ".join(f"{fault.where} {fault.what}" for fault in faults(site, repair=True))
    assert f"{key.sk} is damaged" in found
    assert f"request|{lost} state its timer is overdue" in found
    site.settle()
    assert (site.instance(lost)["status"], faults(site)) == ("approved", [])


@pytest.mark.parametrize("part", ["state", "data", "history|"])
def test_a_damaged_request_hides_no_other_and_can_be_cancelled(site, part):
    site.publish(one_step())
    first, broken, last = (site.start({"n": number}) for number in range(3))
    key = damage(site, f"request|{broken}", part)
    assert {first, last} <= {each["id"] for each in site.by("ann").items("/v1/instances")}
    assert {first, last} <= {each["id"] for each in site.items("/v1/instances")}
    assert site.get("/v1/insight/flow").data["outcomes"]["running"] >= 2
    assert [fault.where for fault in faults(site)] == [f"{key.pk} {key.sk}"]

    assert site.post(f"/v1/instances/{broken}/cancel", {}).data["instance"]["status"] == "cancelled"
    assert {task["instance_id"] for task in site.by("ann").items("/v1/tasks")} == {first, last}


@pytest.mark.parametrize("part", ["state", "data", "history|"])
def test_insight_and_the_archive_job_go_past_a_damaged_request(site, part):
    site.publish(Graph().line())
    _, broken, _ = (site.start() for _ in range(3))
    damage(site, f"request|{broken}", part)
    site.pass_minutes(1)
    assert site.get("/v1/insight/flow").data["outcomes"]["approved"] >= 2
    job = run_job(site, kind="archive", retention_days=0)
    assert (job["state"], job["counts"]) == ("done", {"archived": 2, "damaged": 1})


def test_a_handover_and_a_migration_go_past_a_damaged_request(site):
    site.publish(one_step())
    _, broken, _ = (site.start() for _ in range(3))
    site.publish(one_step(title="New"), version="v2")
    damage(site, f"request|{broken}", "state")
    assert run_job(site, kind="migration", definition="flow", version="v2")["counts"] == {"migrated": 2, "damaged": 1}
    handover = run_job(site, kind="handover", user="ann", successor="bob")
    assert (handover["counts"]["damaged"], len(site.by("bob").items("/v1/tasks"))) == (1, 2)


def test_work_that_keeps_failing_backs_off_is_set_aside_and_can_be_sent_again(site, monkeypatch, alarms):
    site.publish(TIMED)
    request, attempts = site.start(), []
    with monkeypatch.context() as patched:
        patched.setattr(
            step, "HANDLERS", HANDLERS | {FireTimer: lambda session, _: attempts.append(session.now) or 1 / 0}
        )
        site.pass_minutes(5)
        site.settle()
        assert len(attempts) == 1
        for _ in range(12):
            site.pass_minutes(24 * 60)
    assert (len(attempts), alarms.count("SetAside")) == (9, 1)
    assert any("ZeroDivisionError" in fault.what for fault in faults(site, repair=True))
    site.settle()
    assert site.instance(request)["status"] == "approved"


def test_the_doctor_names_a_wrong_setting_and_a_damaged_item(site, tmp_path):
    site.publish(one_step())
    request = site.start()
    command = ["doctor", "--data", str(tmp_path)]
    assert CliRunner().invoke(app, command).output == "Nothing is wrong.\n"
    damage(site, f"request|{request}", "data")
    ran = CliRunner().invoke(app, command, env={"SIGNOFF_RETENSION_DAYS": "9", "SIGNOFF_MAX_VERSIONS": "many"})
    assert ran.exit_code == 1
    for words in (
        f"{request} data: it is damaged",
        "Did you mean SIGNOFF_RETENTION_DAYS",
        "SIGNOFF_MAX_VERSIONS is wrong",
    ):
        assert words in ran.output


def test_the_sweep_passes_over_an_entry_that_a_later_release_wrote(site):
    site.publish(TIMED)
    site.settle()
    waiting = site.start()
    [entry] = [item for item in site.runtime.store.every_item() if is_outbox_key(item.key)]
    site.runtime.store.transact([Put(replace(entry, format=99))])
    other = site.start()
    for _ in range(2):
        site.clock.advance(10 * MINUTE)
        site.host.triggers.sweep()
        site.host.triggers.drain()
    assert [site.instance(each)["status"] for each in (waiting, other)] == ["running", "approved"]
    assert site.runtime.store.batch_get([entry.key])


def test_the_sweep_fails_while_the_store_refuses_what_it_relays(site, monkeypatch):
    site.publish(TIMED)
    site.settle()
    site.start()
    monkeypatch.setattr(site.runtime.table, "transact", Mock(side_effect=StoreFull))
    with pytest.raises(Unavailable):
        site.host.triggers.sweep()


@pytest.mark.parametrize("part", ["state", "data"])
def test_a_request_that_has_lost_an_item_is_damaged_and_can_be_cancelled(site, part, alarms):
    site.publish(one_step())
    broken = site.start()
    damage(site, f"request|{broken}", part, lose=True)
    assert site.get(f"/v1/instances/{broken}").error["details"]["message_id"] == "store.damaged"
    assert "SetAside" in alarms
    assert site.post(f"/v1/instances/{broken}/cancel", {}).data["instance"]["status"] == "cancelled"
    assert site.by("ann").items("/v1/tasks") == []


def test_the_sweep_passes_over_entries_for_a_person_whose_record_is_damaged(tmp_path):
    site = Site.open(tmp_path, Config(mail_from="signoff@example.com")).hire()
    with closing(site.host):
        site.publish(one_step(), "asking")
        site.publish(TIMED)
        for _ in range(40):
            site.start(definition="asking")
        site.clock.advance(MINUTE)
        timed = site.start()
        [ann] = [item for item in site.runtime.store.every_item() if item.body.startswith(b'{"id":"ann"')]
        site.runtime.store.transact([Put(replace(ann, body=b"{"))])
        with site.runtime.stream.take(100):
            site.clock.advance(10 * MINUTE)
        site.host.triggers.sweep()
        site.host.triggers.drain()
        assert site.instance(timed)["status"] == "approved"
