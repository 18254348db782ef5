"""Deciding in Slack and Feishu, and hearing of a task in Teams."""

import json

import pytest

from signoff_core.ports.runtime import Config
from signoff_core.services.notifications import sender
from tests.events.workspaces import Feishu, Slack, Teams
from tests.support.graphs import Graph


@pytest.fixture
def config():
    return Config(mail_from="a@example.com", console_url="https://signoff.example.com", allow_private_webhooks=True)


@pytest.fixture(params=[Slack, Feishu])
def chat(request, site):
    with request.param(site) as workspace:
        yield workspace


def started(site, data=None, people="ann", **keys):
    site.publish(Graph().approval("A", people, **keys).line(), "asked", settings={"material_fields": []})
    return site.start(data, "asked")


@pytest.mark.parametrize(("action", "status"), [("approve", "approved"), ("reject", "rejected")])
def test_a_click_decides_once_with_its_comment_and_channel_and_the_card_says_so(site, chat, action, status):
    request = site.start()
    card = chat.card_of("ann")
    click, second = (chat.callback("ann", card, action, "Fine 好") for _ in range(2))
    assert [chat.deliver(each).status for each in (click, click, second)] == [200] * 3
    (vote,) = site.history(request, f"task.{status}")
    assert (vote["actor"], vote["comment"], vote["channel"]) == ("ann", "Fine 好", chat.name)
    assert (f"You {status} this." in chat.text(card), chat.buttons(card)) == (True, {})


def test_a_forged_or_another_persons_click_changes_nothing(site, chat):
    request = started(site, people="ann,bob", approvalMode="any")
    card, before = chat.card_of("ann"), site.history(request)
    assert chat.deliver(chat.callback("ann", card, "approve", secret="guessed")).status == 401
    assert chat.deliver((chat.callback("ann", card, "approve")[0], {})).status == 401
    for other in ("bob", "stu", "stranger"):
        assert chat.deliver(chat.callback(other, card, "approve")).status == 200
    click = chat.callback("ann", card, "approve")
    assert site.patch("/v1/users/ann", {"active": False}).data
    chat.deliver(click)
    assert site.history(request) == before


def test_a_refused_click_says_why_and_does_not_count_when_it_is_replayed(site, chat):
    request = started(site, people="ann,bob")
    card = chat.card_of("ann")
    click = chat.callback("ann", card, "approve")
    assert site.act(request, "bob", "claim").data
    chat.deliver(click)
    assert "Nothing was decided" in chat.text(card)
    assert site.act(request, "bob", "release").data
    chat.deliver(click)
    assert site.instance(request)["status"] == "running"


def test_a_step_that_needs_a_comment_says_so(site, chat):
    request = started(site, commentRequired=True)
    chat.click("ann", "approve")
    assert "needs a comment" in chat.text(chat.card_of("ann"))
    chat.click("ann", "approve", "Checked")
    assert site.instance(request)["status"] == "approved"


def test_a_card_is_closed_with_its_task_and_a_stale_click_is_told_why(site, chat):
    request = site.start()
    card = chat.card_of("ann")
    click = chat.callback("ann", card, "approve")
    assert site.by("stu").post(f"/v1/instances/{request}/withdraw", {}).data
    assert ("no longer waiting" in chat.text(card), chat.buttons(card)) == (True, {})
    chat.deliver(click)
    assert ("Nothing was decided" in chat.text(card), site.instance(request)["status"]) == (True, "cancelled")


def test_a_card_that_shows_old_data_decides_nothing_and_is_drawn_again(site, chat):
    graph = Graph().node("fork", "parallel").approval("A", "ann").approval("B", "bob", fieldPermissions={"n": "write"})
    graph.node("join", "parallel").chain("start", "fork", "A", "join", "end").chain("fork", "B", "join")
    site.publish(graph, "both", settings={"material_fields": [], "summary_fields": ["n"]})
    request = site.start({"n": 10}, "both")
    card = chat.card_of("ann")
    site.approve(request, "bob", data={"n": 98765})
    chat.click("ann", "approve")
    assert ("has changed" in chat.text(card), "98,765" in chat.text(card)) == (True, True)
    assert site.open_tasks(request) == ["A:ann"]
    chat.click("ann", "approve")
    assert site.instance(request)["status"] == "approved"


@pytest.mark.parametrize("keys", [{"reauthenticate": True}, {"fieldPermissions": {"n": "required"}}])
def test_a_step_that_needs_more_than_a_click_gets_a_link(site, chat, keys):
    request = started(site, **keys)
    card = chat.card_of("ann")
    assert (chat.buttons(card), f"/#/tasks/{site.task_id(request, 'ann')}" in chat.text(card)) == ({}, True)


def test_peoples_text_stays_text(site, chat):
    site.start(title="<!channel> <at id=all></at> *bold* " + "&" * 150)
    text = chat.text(chat.card_of("ann"))
    assert not [markup for markup in ("mrkdwn", "markdown", "lark_md") if markup in text]
    assert ("<!channel>" in text) == (chat.name == "feishu")


def test_a_rate_limit_pauses_every_message_for_as_long_as_was_asked(site, chat):
    site.start()
    site.settle()
    chat.faults.append(chat.throttled)
    calls = len(chat.calls)
    site.start()
    site.start()
    site.settle()
    site.pass_minutes(1)
    assert (len(chat.calls), len(chat.cards)) == (calls + 1, 1)
    site.pass_minutes(1)
    assert len(chat.cards) == 3


def test_a_service_that_hangs_holds_up_neither_mail_nor_commands(site, chat, sent, monkeypatch):
    monkeypatch.setattr(sender, "ANSWER_SECONDS", 0.2)
    chat.hangs = True
    request = site.start()
    site.settle()
    logged = {each["channel"]: each["state"] for each in site.by("ann").items("/v1/notifications")}
    assert (len(sent), logged) == (1, {"mail": "sent", chat.name: "pending"})
    chat.hangs = False
    site.pass_minutes(1)
    chat.click("ann", "approve")
    assert site.instance(request)["status"] == "approved"


def test_a_test_message_arrives_or_its_log_says_why_not(site, chat):
    for user in ("ann", "eve"):
        assert site.post(f"/v1/chat/{chat.name}/test", {"user": user}).status == 202
    assert "Signoff can reach you here" in chat.text(chat.card_of("ann"))
    (message,) = site.items("/v1/notifications?user=eve")
    assert (message["state"], "no account" in message["attempts"][0]["error"]) == ("failed", True)


def test_a_digest_is_one_card(site, chat):
    assert site.by("ann").put("/v1/notifications/preferences", {"digest": True}).data
    for _ in range(45):
        site.start()
    site.settle()
    site.pass_minutes(24 * 60)
    assert (len(chat.cards), "There is more" in chat.text(chat.card_of("ann"))) == (1, True)
    assert len(chat.text(chat.card_of("ann"))) < 30_000


def test_whoever_could_redirect_a_card_or_forge_a_click_needs_to_be_able_to_act_as_others(site, chat):
    assert site.patch("/v1/sessions/settings", {"mail": False}).data
    keeper = site.credential("admin", "directory:write")
    assert keeper.put(f"/v1/chat/{chat.name}", chat.settings).status == 403
    assert keeper.patch("/v1/users/ann", {"email": "keeper@example.com"}).status == 403
    shown = json.dumps([site.get("/v1/chat").data, site.items("/v1/audit")], default=str)
    assert not [secret for secret in ("slack-secret", "feishu-key") if secret in shown]


def test_an_old_slack_callback_is_refused(site):
    with Slack(site) as slack:
        site.start()
        assert slack.deliver(slack.callback("ann", slack.card_of("ann"), "approve", age=301)).status == 401
        manifest = site.get("/v1/chat/slack/manifest?api_url=https://api.example.com/").data["manifest"]
        assert manifest["settings"]["interactivity"]["request_url"] == f"https://api.example.com{slack.path}"


@pytest.mark.filterwarnings("ignore")
def test_feishus_own_sdk_reads_the_test_callbacks_our_message_and_our_reply(site):
    import lark_oapi as lark
    from lark_oapi.api.im.v1 import CreateMessageRequestBody
    from lark_oapi.event.callback.model.p2_card_action_trigger import P2CardActionTriggerResponse

    with Feishu(site) as feishu:
        site.start()
        card, heard, raw = feishu.card_of("ann"), [], lark.RawRequest()
        assert json.loads(lark.JSON.marshal(CreateMessageRequestBody(feishu.last_sent))) == feishu.last_sent
        raw.uri, (raw.body, raw.headers) = "/", feishu.callback("ann", card, "approve", "Fine")
        handlers = lark.EventDispatcherHandler.builder("feishu-key", "token")
        handlers.register_p2_card_action_trigger(lambda click: heard.append(click) or P2CardActionTriggerResponse({}))
        assert handlers.build().do(raw).status_code == 200
        assert (heard[0].event.operator.open_id, heard[0].event.action.form_value) == ("ANN", {"comment": "Fine"})
        assert P2CardActionTriggerResponse(feishu.deliver((raw.body, raw.headers)).json).toast.type == "success"
        check = feishu.sealed({"type": "url_verification", "token": "token", "challenge": "c"})
        assert feishu.deliver((check[0], {})).json == {"challenge": "c"}


def test_teams_gets_a_link_and_nothing_that_a_whole_channel_should_not_read(site):
    with Teams(site) as teams:
        request = site.start(title="Dismissal of Bob")
        text = teams.text(teams.card_of("ann"))
        assert (f"/#/tasks/{site.task_id(request, 'ann')}" in text, "Dismissal" in text) == (True, False)
