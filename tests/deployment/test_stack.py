"""Requests on the stack itself: HTTP API, functions, stream, Scheduler, queue and bus."""

import json
from contextlib import suppress
from decimal import Decimal

import pytest
from standardwebhooks import Webhook

from signoff_core.services.auth import tokens
from tests.events.server import Server
from tests.host.processes import eventually, signoff
from tests.host.races import race_countersigners, race_publishers
from tests.support.graphs import Graph


@pytest.fixture(scope="module")
def overdue(stack):
    """Started before the other tests and looked at after them, since its reminder takes about two real minutes.

    The sweep is switched off, so that only the stream, Scheduler and the queue can bring it.
    """
    stack.client("events").disable_rule(Name=stack.ids["SweepFunctionRegularly"])
    site = stack.site("reminded").hire()
    site.publish(Graph().approval("A", "ann", timeoutMinutes=Decimal("1.5")).line())
    request = site.start()
    assert len(eventually(lambda: schedules(stack, site))) == 1
    return site, request


pytestmark = pytest.mark.usefixtures("overdue")


def schedules(stack, site):
    """Those of the site's namespace: other tests leave theirs in the same group."""
    scheduler, group = stack.client("scheduler"), stack.ids["Timers"]
    namespace, found = tokens.parse(site.token).namespace, []
    for name in (each["Name"] for each in scheduler.list_schedules(GroupName=group)["Schedules"]):
        with suppress(scheduler.exceptions.ResourceNotFoundException):
            if namespace in scheduler.get_schedule(Name=name, GroupName=group)["Target"]["Input"]:
                found.append(name)
    return found


def test_racing_publishers_have_one_winner(stack_site):
    race_publishers(stack_site, 6)


def test_racing_countersigners_all_succeed_and_the_next_step_starts_once(stack_site):
    race_countersigners(stack_site, 6)


def test_a_request_passes_a_fork_a_timer_a_child_and_a_worker_and_its_end_is_heard(stack, stack_site):
    site, heard_on_the_bus = stack_site, subscribe_to_the_bus(stack, "instance.approved")
    assert site.post("/v1/queues", {"name": "accounts"}).status == 201
    site.publish(Graph().approval("check", "bob").line(), "child")
    graph = Graph().parallel("fork", "join").node("wait", "timer", delayMinutes=Decimal("0.05"))
    graph.node("call", "subprocess", definitionId="child").node("work", "task", queue="accounts", outputField="account")
    site.publish(graph.chain("start", "fork", "wait", "join", "work", "end").chain("fork", "call", "join"))

    with Server() as receiver:
        subscription = {"url": receiver.url, "types": ["instance.approved"], "definitions": ["flow"]}
        secret = site.post("/v1/webhooks", subscription).data["secret"]
        request = site.start({"amount": Decimal("5000.01")}, business_key="订单-1")
        [child] = eventually(lambda: [task["instance_id"] for task in site.by("bob").items("/v1/tasks")])
        site.approve(child, "bob")
        work = eventually(lambda: site.post("/v1/queues/accounts/lease", {}).data["work"])
        done = {"lease_token": work["lease_token"], "output": {"number": 7}}
        assert site.post(f"/v1/work/{work['id']}/complete", done).status == 200
        delivery = eventually(lambda: receiver.received)[0]

    assert site.instance(request)["data"] == {"amount": Decimal("5000.01"), "account": {"number": 7}}
    event = Webhook(secret).verify(delivery.body, delivery.headers)
    assert (event["instance_id"], event["status"], event["business_key"]) == (request, "approved", "订单-1")
    assert eventually(lambda: event in heard_on_the_bus())


def subscribe_to_the_bus(stack, kind):
    sqs, events, bus = stack.client("sqs"), stack.client("events"), stack.outputs["BusName"]
    url = sqs.create_queue(QueueName="subscriber")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    pattern = {"source": ["signoff"], "detail-type": [kind]}
    events.put_rule(Name="subscriber", EventBusName=bus, EventPattern=json.dumps(pattern))
    events.put_targets(Rule="subscriber", EventBusName=bus, Targets=[{"Id": "queue", "Arn": arn}])

    def newly_heard():
        return [json.loads(each["Body"])["detail"] for each in sqs.receive_message(QueueUrl=url).get("Messages", [])]

    return newly_heard


def test_a_schedule_goes_when_its_timer_is_no_longer_needed(stack, stack_site):
    stack_site.publish(Graph().approval("A", "ann", timeoutMinutes=600).line())
    request = stack_site.start()
    assert len(eventually(lambda: schedules(stack, stack_site))) == 1
    stack_site.approve(request, "ann")
    assert eventually(lambda: not schedules(stack, stack_site))


def test_an_attachment_goes_to_the_bucket_and_back_by_signed_links(stack_site):
    stack_site.publish(Graph().approval("A", "ann").line())
    attachments, content = f"/v1/instances/{stack_site.start()}/attachments", bytes(range(256))
    upload = stack_site.by("stu").post(attachments, {"name": "发票.pdf", "size": len(content)}).data
    assert stack_site.host.http.post(upload["url"], data=upload["fields"], files={"file": content}).is_success
    assert stack_site.by("stu").post(f"{attachments}/{upload['id']}/complete", {}).data
    link = stack_site.by("ann").get(f"{attachments}/{upload['id']}").data["url"]
    assert stack_site.host.http.get(link).content == content


def test_bootstrap_names_a_stack_that_is_not_there(stack):
    refused = signoff("bootstrap", "--stack", "missing", AWS_ENDPOINT_URL=stack.endpoint)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "missing does not exist" in refused.stderr


def test_a_reminder_arrives_by_stream_scheduler_and_queue_and_the_request_ends(stack, overdue):
    site, request = overdue
    assert len(eventually(lambda: site.history(request, "task.reminded"), 240)) == 1
    assert site.approve(request, "ann")["status"] == "approved"
    assert "Messages" not in stack.client("sqs").receive_message(QueueUrl=stack.outputs["FailureQueueUrl"])
