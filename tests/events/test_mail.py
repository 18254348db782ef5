import pytest

from signoff_core.adapters.mail_message import compose
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Config
from tests.events.mailing import SENDER, headlines
from tests.events.subscribing import deliver, intercepted, relay_cut_short
from tests.support.graphs import Graph


@pytest.fixture
def config():
    return Config(mail_from=SENDER, console_url="https://signoff.example.com/")


def test_an_assignee_gets_the_title_and_a_link_but_no_data(site, sent, tmp_path):
    instance = site.start({"salary": "confidential"}, title="Trip to 上海")
    site.settle()
    (mail,) = sent
    assert (mail.to, mail.subject) == (
        "ann@example.com",
        f"To do: Trip to 上海 ({site.items('/v1/instances')[0]['number']})",
    )
    assert f"https://signoff.example.com/#/tasks/{site.task_id(instance, 'ann')}\n" in mail.text
    assert "confidential" not in mail.text
    assert len(list(tmp_path.glob("mail/*.eml"))) == 1


def test_each_person_hears_when_it_is_their_turn_overdue_urged_or_copied(site, sent):
    graph = Graph().approval("A", "ann,bob", approvalMode="sequential", timeoutMinutes=60).line()
    site.publish(graph, "turns")
    instance = site.start(definition="turns")
    assert headlines(site, sent) == [("ann", "To do")]
    site.pass_minutes(60)
    assert site.by("stu").post(f"/v1/instances/{instance}/urge", {}).data
    assert site.act(instance, "ann", "copy", users=["cat"]).data
    site.settle()
    site.approve(instance, "ann")
    later = [("ann", "Overdue"), ("ann", "Urgent"), ("cat", "For your information"), ("bob", "To do")]
    assert headlines(site, sent)[1:] == later
    assert f"/#/requests/{instance}\n" in sent[3].text


def test_request_data_in_a_title_stays_text_in_the_header(site, sent):
    site.publish(Graph().approval("A", "ann").line(), "titled", settings={"title_template": "{why}"})
    site.start({"why": "Lunch\r\nBcc: other@example.com"}, "titled")
    site.settle()
    message = compose(SENDER, sent[0])
    assert (message["Subject"], message["Bcc"]) == (
        f"To do: Lunch Bcc: other@example.com ({site.items('/v1/instances')[0]['number']})",
        None,
    )


@pytest.mark.parametrize("config", [Config()])
def test_with_no_sender_nothing_is_sent(site, sent):
    site.start()
    assert headlines(site, sent) == []


@pytest.mark.parametrize(("change", "told"), [({"email": ""}, []), ({"active": False}, [("stu", "Stuck")])])
def test_someone_with_no_address_or_who_has_left_is_skipped(site, sent, change, told):
    site.start()
    site.hire([{"id": "ann", "name": "Ann", **change}], [])
    assert headlines(site, sent) == told


def test_an_errand_or_outbox_entry_delivered_twice_mails_once(site, sent, monkeypatch):
    site.start()
    relay_cut_short(site, monkeypatch)
    deliver(site, intercepted(site) * 2)
    site.pass_minutes(1)
    assert site.runtime.bus.events
    assert headlines(site, sent) == [("ann", "To do")]


def test_late_and_out_of_order_only_the_task_still_open_is_mailed(site, sent):
    instance = site.start()
    assert site.by("ann").post(f"/v1/tasks/{site.task_id(instance, 'ann')}/transfer", {"user": "bob"}).data
    deliver(site, intercepted(site)[::-1])
    assert headlines(site, sent) == [("bob", "To do")]


def test_a_lost_errand_is_found_by_the_sweep(site, sent):
    site.start()
    intercepted(site)
    assert headlines(site, sent) == [("ann", "To do")]


@pytest.mark.parametrize(("failures", "mails"), [(8, 1), (9, 0)])
def test_a_refused_mail_is_retried_and_then_dropped_with_an_alarm(site, sent, refusals, failures, mails, monkeypatch):
    measured = []
    monkeypatch.setattr("signoff_core.telemetry.measure", lambda name, _: measured.append(name))
    refusals += [DeliveryFault("the server is down")] * failures
    site.start()
    for _ in range(12):
        site.pass_minutes(24 * 60)
    assert (refusals, len(sent)) == ([], mails)
    assert measured.count("MailDropped") == 1 - mails


def test_someone_with_no_address_costs_no_errand(site):
    site.hire([{"id": "ann", "name": "Ann", "email": ""}], [])
    site.start()
    assert (site.host.triggers.relay(), site.host.triggers.step()) == (True, False)
