import dataclasses
from unittest.mock import Mock

import pytest
from standardwebhooks import Webhook

from signoff_core.model import exact
from signoff_core.model.times import SECOND
from signoff_core.services.delivery.effects import HANDLERS
from signoff_core.services.delivery.relay import Relay
from signoff_core.services.notifications import sender, webhooks
from signoff_core.services.notifications.deliveries import Deliver
from signoff_core.store.outbox import Announcement, Notice
from signoff_core.store.session import Session
from signoff_core.wire.events import PublicEvent
from tests.events.server import Server
from tests.events.subscribing import Hook, deliver, intercepted, relay_cut_short
from tests.support.graphs import Graph


def test_a_subscriber_gets_signed_events_with_no_request_data(site, receiver):
    hook = Hook(site, f"{receiver.url}/in?from=signoff", types=[])
    instance = site.start({"salary": "confidential"}, business_key="单号 A/7")
    site.approve(instance, "ann")
    assert receiver.received == []
    site.settle()
    events = [Webhook(hook.secret).verify(each.body, each.headers) for each in receiver.received]
    events.sort(key=lambda event: event["seq"])
    assert [(event["type"], event.get("hook")) for event in events] == [
        ("instance.started", None),
        ("task.created", None),
        ("task.approved", None),
        ("node.approved", "pay"),
        ("instance.approved", None),
    ]
    last = events[-1]
    assert (last["instance_id"], last["definition"], last["business_key"]) == (instance, "flow", "单号 A/7")
    assert last["status"] == "approved"
    assert [each.detail for each in site.runtime.bus.events] == events
    assert [each["event"] for each in hook.log] == events[::-1]
    assert {each.path for each in receiver.received} == {"/in?from=signoff"}
    assert not any(b"confidential" in each.body for each in receiver.received)


def test_filters_pick_by_type_pattern_and_by_definition_key_or_id(site, receiver):
    other = site.publish(Graph().approval("A", "bob").line(), "other")["definition_id"]
    Hook(site, f"{receiver.url}/key", ["task.*"], definitions=["flow"])
    Hook(site, f"{receiver.url}/id", definitions=[other])
    Hook(site.neighbour(), f"{receiver.url}/neighbour", [])
    site.start()
    site.start(definition="other")
    site.settle()
    pairs = zip(receiver.received, receiver.events, strict=True)
    got = {(each.path, event["type"], event["definition"]) for each, event in pairs}
    assert got == {("/key", "task.created", "flow"), ("/id", "instance.started", "other")}


def test_a_failing_or_slow_subscriber_affects_neither_the_approval_nor_the_others(site, receiver, monkeypatch):
    monkeypatch.setattr(sender, "ANSWER_SECONDS", 1)
    with Server() as failing, Server() as slow:
        failing.statuses, slow.trickles = [500], True
        hooks = [Hook(site, server.url, ["instance.approved"]) for server in (failing, slow, receiver)]
        assert site.approve(site.start(business_key="not-a-number"), "ann")["status"] == "approved"
        site.settle()
        assert [hook.outcomes for hook in hooks] == [
            [("pending", [500])],
            [("pending", [None])],
            [("delivered", [200])],
        ]
        slow.trickles = False
        site.pass_minutes(1)
    assert [hook.outcomes[0][0] for hook in hooks] == ["delivered"] * 3
    assert [event["business_key"] for event in receiver.events] == ["not-a-number"]


def test_retries_back_off_keep_their_id_and_end(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [503] * 9
    site.start()
    site.settle()
    for sent, seconds in enumerate([5, 60, 300, 1800, 7200, 18_000, 36_000, 86_400], 1):
        site.clock.advance(seconds * SECOND * 4 // 5 - 1)
        site.settle()
        assert len(receiver.received) == sent
        site.clock.advance(seconds * SECOND // 5 + 1)
        site.settle()
    site.pass_minutes(7 * 24 * 60)
    assert hook.outcomes == [("failed", [503] * 9)]
    assert {each.headers["webhook-id"] for each in receiver.received} == {hook.log[0]["event"]["id"]}
    assert [len(site.items(f"{hook.path}/deliveries?state={state}")) for state in ("failed", "pending")] == [1, 0]


def test_a_redirect_is_not_followed(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [307]
    site.start()
    site.settle()
    assert (hook.outcomes, len(receiver.received)) == ([("pending", [307])], 1)


def test_410_disables_until_it_is_enabled_and_replayed(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [410]
    site.start()
    site.settle()
    site.start()
    site.pass_minutes(10)
    assert (hook.outcomes, site.get(hook.path).data["enabled"]) == ([("failed", [410])], False)
    assert hook.replay().refusal == (409, "STATE_CONFLICT")
    assert site.post(f"{hook.path}/enable").data["webhook"]["enabled"] is True
    for repeated in (False, True):
        assert hook.replay(key="k").data["deduplicated"] is repeated
        site.settle()
    assert hook.outcomes == [("delivered", [410, 200])]


def test_a_replay_replaces_the_pending_retry(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [500]
    site.start()
    site.settle()
    hook.replay()
    site.pass_minutes(10)
    assert len(receiver.received) == 2


@pytest.mark.parametrize(("method", "suffix"), [("DELETE", ""), ("POST", "/disable")])
def test_deleting_or_disabling_stops_the_retries(site, receiver, method, suffix):
    hook, receiver.statuses = Hook(site, receiver.url), [500]
    site.start()
    site.settle()
    assert site.request(method, hook.path + suffix).status == 200
    site.pass_minutes(10)
    assert len(receiver.received) == 1


def test_an_errand_or_outbox_entry_delivered_twice_sends_once(site, receiver, monkeypatch):
    hook = Hook(site, receiver.url)
    site.start()
    relay_cut_short(site, monkeypatch)
    deliver(site, intercepted(site) * 2)
    site.pass_minutes(1)
    assert site.runtime.bus.events
    assert (hook.outcomes, len(receiver.received)) == ([("delivered", [200])], 1)


def test_errands_out_of_order_or_days_late_all_arrive_once(site, receiver):
    Hook(site, receiver.url, ["instance.*"])
    site.approve(site.start(), "ann")
    messages = intercepted(site)
    site.clock.advance(3 * 86_400 * SECOND)
    deliver(site, messages[::-1])
    site.settle()
    assert [event["type"] for event in receiver.events] == ["instance.approved", "instance.started"]


def test_a_first_try_repeated_after_its_failure_does_not_jump_the_backoff(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [500]
    site.start()
    site.settle()
    first_try = Deliver(hook.path.rpartition("/")[2], exact.convert(receiver.events[0], PublicEvent))
    HANDLERS[Deliver](Session(site.runtime, site.namespace), first_try)
    assert len(receiver.received) == 1


@pytest.mark.parametrize("statuses", [[200, 500], [500, 200]])
def test_of_two_copies_in_flight_the_one_that_got_through_counts(site, receiver, statuses):
    hook, receiver.statuses = Hook(site, receiver.url), list(statuses)
    site.start()
    messages = intercepted(site)
    receiver.on_post = lambda: len(receiver.received) == 1 and deliver(site, messages)
    deliver(site, messages)
    site.pass_minutes(10)
    assert (hook.log[0]["state"], len(receiver.received)) == ("delivered", 2)


def test_a_lost_errand_and_a_lost_retry_are_found_by_the_sweep(site, receiver):
    hook, receiver.statuses = Hook(site, receiver.url), [500]
    site.start()
    intercepted(site)
    site.settle()
    site.clock.advance(5 * SECOND)
    intercepted(site)
    assert hook.outcomes == [("pending", [500])]
    site.settle()
    assert hook.outcomes == [("delivered", [500, 200])]


def test_the_secret_is_shown_once(site, receiver):
    first, again = (site.post("/v1/webhooks", {"url": receiver.url}, key="k") for _ in range(2))
    assert (first.status, again.status) == (201, 200)
    assert again.data == {"webhook": first.data["webhook"], "deduplicated": True}
    assert site.items("/v1/webhooks") == [first.data["webhook"]]
    assert first.data["secret"].encode() not in site.get("/v1/audit").content


def test_a_type_that_would_never_match_is_refused(site, receiver):
    answer = site.post("/v1/webhooks", {"url": receiver.url, "types": ["task.aproved"]})
    assert "'task.aproved'" in answer.error["message"]


def test_the_number_of_webhooks_is_limited(site, receiver):
    for _ in range(webhooks.MOST_WEBHOOKS):
        Hook(site, receiver.url)
    assert site.post("/v1/webhooks", {"url": receiver.url}).refusal == (409, "STATE_CONFLICT")
    assert len(site.items("/v1/webhooks?limit=30")) == 100


def test_another_namespace_cannot_touch_a_webhook(site, receiver):
    hook, other = Hook(site, receiver.url), site.neighbour()
    answers = [other.get(f"{hook.path}/deliveries"), other.post(f"{hook.path}/disable"), other.delete(hook.path)]
    assert [answer.status for answer in answers] == [404] * 3


def test_with_no_subscriber_relaying_many_entries_is_one_read_and_one_deletion(site):
    site.host.settle()
    session = Session(site.runtime, site.namespace)
    for seq in range(50):
        notices = [Notice(seq, "instance.started")]
        session.outbox.announcement = Announcement("0" * 32, "1" * 32, "flow", None, "running", 0, notices)
        session.commit()
    table = Mock(wraps=site.runtime.table)
    with site.runtime.stream.take(50) as keys:
        relay = Relay(dataclasses.replace(site.runtime, table=table), keys)
    for key in keys:
        relay.dispatch(key)
    relay.finish()
    assert [call[0] for call in table.method_calls] == ["batch_get", "batch_write"]
    assert len(site.runtime.bus.events) == 50
