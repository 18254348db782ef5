"""Who is told what, in which language, and when."""

import pytest

from signoff_core.adapters.embedded.mail import SmtpMailer
from signoff_core.ports.messaging import DeliveryFault
from signoff_core.ports.runtime import Config
from tests.events.mailing import SENDER, headlines
from tests.support.graphs import Graph, one_step
from tests.support.smtp import smtp_server

SCHEMA = {
    "type": "object",
    "properties": {"amount": {"type": "number", "title": "Amount"}, "salary": {"type": "number"}},
}


@pytest.fixture
def config():
    return Config(mail_from=SENDER, console_url="https://signoff.example.com/")


def publish_claim(site):
    graph = Graph().approval("A", "ann", title="Manager", fieldPermissions={"salary": "hidden"}, timeoutMinutes=60)
    site.publish(graph.line(), "claim", schema=SCHEMA, settings={"summary_fields": ["amount", "salary"]})
    return site.start({"amount": 12500, "salary": 777333}, "claim", title="<b>Trip</b> & more")


def test_a_mail_goes_through_smtp_with_both_parts_in_the_readers_language_and_zone(site, monkeypatch):
    with smtp_server() as mails:
        monkeypatch.setattr(site.runtime.mailer, "send", SmtpMailer(mails.url, SENDER).send)
        assert site.patch("/v1/users/ann", {"locale": "zh-CN", "timezone": "Asia/Shanghai"}).data
        request = publish_claim(site)
        site.settle()
    (mail,), (task,) = mails, site.by("ann").items("/v1/tasks")
    text, page = (mail.get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert mail["Subject"] == f"待办: <b>Trip</b> & more ({site.instance(request)['number']})"
    hour = (int(task["due_at"][11:13]) + 8) % 24
    for part in (text, page):
        for shown in (
            "申请人",
            "Stu",
            "Manager",
            "12,500",
            f"{hour:02}:{task['due_at'][14:16]} (Asia/Shanghai)",
            task["id"],
        ):
            assert shown in part
        assert "777" not in part.replace(task["id"], "")
    assert "&lt;b&gt;Trip&lt;/b&gt; &amp; more" in page


@pytest.mark.parametrize(
    ("action", "body", "label"),
    [("approve", {}, "Approved"), ("reject", {}, "Rejected"), ("return", {"target": "start"}, "Returned")],
)
def test_the_starter_hears_once_of_the_outcome_with_its_reason(site, sent, action, body, label):
    request = site.start()
    site.settle()
    assert site.act(request, "ann", action, comment="No receipt", **body).data
    assert headlines(site, sent)[1:] == [("stu", label)]
    assert ("> No receipt" in sent[1].text) == (action != "approve")


def test_the_starter_hears_of_voided_approvals_and_not_of_their_own_withdrawal(site, sent):
    site.publish(Graph().approval("A", "ann").approval("B", "bob", fieldPermissions={"amount": "write"}).line(), "two")
    request = site.start({"amount": 1}, "two")
    site.approve(request, "ann")
    site.approve(request, "bob", data={"amount": 2})
    site.settle()
    assert site.by("stu").post(f"/v1/instances/{request}/withdraw", {}).data
    assert [label for user, label in headlines(site, sent) if user == "stu"] == ["Approvals voided"]


def test_an_ended_request_takes_a_comment_and_only_participants_hear_of_a_mention(site, sent):
    request = site.start()
    site.approve(request, "ann")
    before, ended = len(headlines(site, sent)), site.instance(request)["ended_at"]
    site.pass_minutes(5)
    assert site.by("stu").post(f"/v1/instances/{request}/comments", {"comment": "谢谢@ann, and @eve. a@bob"}).data
    assert headlines(site, sent)[before:] == [("ann", "Mentioned")]
    assert (site.instance(request)["ended_at"], site.by("eve").items("/v1/notifications")) == (ended, [])


def test_a_mention_may_begin_with_a_capital(site, sent):
    request = site.start()
    before = len(headlines(site, sent))
    assert site.by("stu").post(f"/v1/instances/{request}/comments", {"comment": "@Ann @ann @Stu"}).data
    assert headlines(site, sent)[before:] == [("ann", "Mentioned")]


def test_the_starter_hears_why_a_sub_process_rejected_and_the_parents_history_does_not_say(site, sent):
    for name, child in (("middle", "flow"), ("outer", "middle")):
        site.publish(Graph().node("call", "subprocess", definitionId=child).line(), name)
    request = site.start(definition="outer")
    site.settle()
    (task,) = site.by("ann").items("/v1/tasks")
    assert site.by("ann").post(f"/v1/tasks/{task['id']}/reject", {"comment": "No receipt"}).data
    assert headlines(site, sent)[1:] == [("stu", "Rejected")]
    assert ("> No receipt" in sent[1].text, "No receipt" in str(site.history(request))) == (True, False)


def test_the_starter_hears_of_an_incident_where_there_is_no_manager(site, sent):
    site.publish(Graph().approval("A", "role:nobody").line(), "stuck")
    site.start(definition="stuck")
    assert headlines(site, sent) == [("stu", "Stuck")]


def test_managers_hear_of_an_incident(site, sent):
    site.publish(Graph().node("A", "approval", assigneeRule="role:nobody").line(), "stuck")
    grants = [{"right": "MANAGE", "subject": "user:cat"}, {"right": "START", "subject": "everyone"}]
    assert site.put("/v1/workflow-definitions/stuck/grants", {"grants": grants}).data
    site.start(definition="stuck")
    assert headlines(site, sent) == [("cat", "Stuck")]


def test_a_digest_comes_once_a_day_without_what_is_done(site, sent):
    ann = site.by("ann")
    assert ann.put("/v1/notifications/preferences", {"digest": True}).data["available"] == ["mail"]
    requests = [site.start(title=title) for title in ("First", "Second", "Done")]
    assert headlines(site, sent) == []
    site.approve(requests[2], "ann")
    site.pass_minutes(3 * 24 * 60)
    (digest,) = [mail for mail in sent if mail.to.startswith("ann")]
    assert [title in digest.text for title in ("First", "Second", "Done")] == [True, True, False]
    assert sorted(each["state"] for each in ann.items("/v1/notifications")) == ["sent", "sent", "skipped"]


def test_a_digest_is_not_sent_on_a_channel_that_has_been_turned_off_since(site, sent):
    assert site.by("ann").put("/v1/notifications/preferences", {"digest": True}).data
    site.start()
    site.settle()
    assert site.by("ann").put("/v1/notifications/preferences", {"digest": True, "channels": []}).data
    site.pass_minutes(24 * 60)
    assert headlines(site, sent) == []


def test_a_time_is_shown_in_the_readers_zone_and_a_year_as_a_year(site, sent):
    fields = {"at": {"type": "string", "format": "date-time"}, "year": {"type": "integer"}}
    site.publish(
        one_step(), "dated", schema={"type": "object", "properties": fields}, settings={"summary_fields": [*fields]}
    )
    assert site.patch("/v1/users/ann", {"timezone": "Asia/Shanghai"}).data
    site.start({"at": "2027-03-01T20:00:00Z", "year": 2031}, "dated")
    site.settle()
    assert ["2027-03-02 04:00 (Asia/Shanghai)" in sent[0].text, "2031" in sent[0].text] == [True, True]


def test_a_channel_that_is_turned_off_stays_silent(site, sent):
    assert site.by("ann").put("/v1/notifications/preferences", {"channels": []}).data
    site.start()
    assert headlines(site, sent) == []


def test_the_log_shows_each_attempt_to_its_person_and_to_an_administrator(site, sent, refusals):
    refusals.append(DeliveryFault("the server is down"))
    site.start()
    site.pass_minutes(1)
    site.pass_minutes(1)
    (message,) = site.items("/v1/notifications?user=ann")
    assert (message["state"], [each["error"] for each in message["attempts"]]) == ("sent", ["the server is down", None])
    assert site.by("bob").get("/v1/notifications?user=ann").status == 403


@pytest.mark.parametrize("change", [{"locale": "Chinese (simplified)"}, {"timezone": "Beijing"}])
def test_a_wrong_locale_or_zone_is_refused(site, change):
    assert site.patch("/v1/users/ann", change).status == 400


def test_a_late_comment_does_not_free_the_business_key_of_a_newer_request(site):
    first = site.start(business_key="order-1")
    site.approve(first, "ann")
    site.start(business_key="order-1")
    assert site.by("stu").post(f"/v1/instances/{first}/comments", {"comment": "Thanks"}).data
    again = site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}, "business_key": "order-1"})
    assert again.status == 409
