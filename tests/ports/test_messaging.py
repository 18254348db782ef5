"""What both sides promise of the queue, scheduler, bus, job runner and mailer."""

import email
import email.policy

import pytest

from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.adapters.embedded.messaging import MemoryBus
from signoff_core.ports.messaging import BusEvent, DeliveryFault, JobRef, Mail
from signoff_core.ports.runtime import Config
from tests.ports.sides import SENDER, Embedded, OnMoto

HOUR = 3_600_000


@pytest.fixture(params=["embedded", "aws"])
def side(request, tmp_path):
    if request.param == "aws":
        request.getfixturevalue("aws")
        return OnMoto()
    return Embedded(embedded_runtime(tmp_path, Config(mail_from=SENDER), bus=MemoryBus()), tmp_path)


def test_the_queue_takes_any_number_of_messages(side):
    messages = [f'{{"审批": {n}}}' for n in range(25)]
    side.runtime.steps.send([])
    side.runtime.steps.send(messages)
    assert side.queued() == messages


def test_a_schedule_is_made_once_and_can_be_cancelled_twice(side):
    scheduler, due = side.runtime.scheduler, side.runtime.clock() + HOUR
    for name in ("one", "two", "one"):
        scheduler.schedule(name, due, f"for {name}")
    assert side.scheduled() == {"one": "for one", "two": "for two"}
    scheduler.cancel("one")
    scheduler.cancel("one")
    assert (side.scheduled(), side.queued()) == ({"two": "for two"}, [])


def test_an_overdue_schedule_is_delivered_and_a_later_one_is_not(side):
    now = side.runtime.clock()
    side.runtime.scheduler.schedule("later", now + HOUR, "later")
    side.runtime.scheduler.schedule("overdue", now - HOUR, "overdue")
    if isinstance(side, Embedded):
        side.runtime.scheduler.fire(now)
    assert (side.queued(), side.scheduled()) == (["overdue"], {"later": "later"})


def test_the_bus_takes_any_number_of_events(side):
    events = [BusEvent("task.approved", {"seq": n, "business_key": "订单"}) for n in range(25)]
    side.runtime.bus.publish([])
    side.runtime.bus.publish(events)
    assert side.published() == events


def test_each_run_of_a_job_starts_once(side):
    runs = [JobRef("ns", "job:1/2", "backtest", run) for run in (1, 2)]
    for run in runs * 2:
        side.runtime.jobs.start(run)
    assert sorted(side.started(), key=lambda job: job.run) == runs


@pytest.mark.parametrize("break_", ["\r\n", "\u2028", "=?utf-8?q?=0D=0A?="])
def test_a_title_stays_text_in_a_mail(side, break_):
    side.runtime.mailer.send(Mail("1", "ana@example.com", f"报销{break_}Bcc: eve@example.com", "请审批\n"))
    [message] = [email.message_from_string(each, policy=email.policy.default) for each in side.mailed()]
    assert (message["To"], message["From"], message["Bcc"]) == ("ana@example.com", SENDER, None)
    assert message["Subject"].startswith("报销")
    assert message["Subject"].endswith("Bcc: eve@example.com")
    assert message.get_content().strip() == "请审批"


@pytest.mark.parametrize("to", ["", "ana", "a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com"])
def test_a_mail_goes_to_exactly_one_address(side, to):
    with pytest.raises(DeliveryFault, match="not one mail address"):
        side.runtime.mailer.send(Mail("1", to, "subject", "text"))
    assert side.mailed() == []
