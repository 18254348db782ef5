"""Each group of calls against the real handlers."""

from contextlib import closing
from datetime import UTC, datetime

import httpx
import pytest

from signoff.client import errors, models
from signoff_core.ports.runtime import Config
from tests.events.server import Server
from tests.sdk.connecting import answering, client_of
from tests.support.graphs import Graph
from tests.support.site import Site

ANN = Graph().approval("a", "ann").line()
SCHEMA = {"type": "object", "properties": {"days": {"type": "integer"}}}


def ids(items):
    return [item.id for item in items]


def names(items):
    return [item.name for item in items]


def test_a_design_goes_through_its_life(client):
    designs = client.designs
    draft = designs.create(models.CreateDesignRequest(name="Leave", code="leave"))
    saved = designs.save("leave", models.SaveDesignRequest(definition_json=ANN.drawing()), etag=draft.etag)
    with pytest.raises(errors.Conflict):
        designs.publish("leave", etag=draft.etag)
    assert designs.publish("leave", reason="Ready", etag=saved.etag).status is models.DesignStatus.PUBLISHED
    assert designs.reopen("leave", version="1").status is models.DesignStatus.DRAFT
    assert designs.discard_draft("leave").status is models.DesignStatus.PUBLISHED
    assert designs.copy("leave", code="other", name="Other").code == "other"
    designs.disable("leave")
    assert names(designs.list(status=models.DesignStatus.DISABLED)) == ["Leave"]
    assert designs.enable("leave") == designs.get("leave")
    designs.delete("other")
    assert names(designs.list()) == ["Leave"]


def test_definitions_are_listed_compared_granted_and_previewed(site, client):
    site.publish(ANN)
    site.publish(Graph().approval("a", "bob").line(), version="v2")
    definitions = client.definitions
    assert names(definitions.list(keyword="flo")) == ["flow"]
    assert [each.version for each in definitions.versions("flow")] == ["v2", "v1"]
    assert [change.after for change in definitions.diff("flow", "v1", "v2").behaviour] == ["user:bob"]
    assert definitions.preview("flow", {}, version="v1", starter="stu").steps[0].assignees == ["ann"]
    grants = [models.Grant(models.Right.START, "user:stu")]
    assert definitions.set_grants("flow", grants).grants == definitions.grants("flow").grants == grants
    portal = client.acting_as("stu").definitions
    assert names(portal.startable().groups[0].definitions) == [portal.start_form("flow").name]
    assert "wf-approval" in definitions.constraints().shapes


def test_forms_collections_and_records(client):
    client.forms.create("leave", {"type": "object"}, title="Leave")
    assert client.forms.update("leave", schema=SCHEMA) == client.forms.get("leave")
    assert [each.version for each in client.forms.versions("leave")] == [2, 1]
    assert client.forms.version("leave", 2).schema == SCHEMA
    made = client.collections.create("leaves", "leave").collection
    assert list(client.collections.list()) == [client.collections.get("leaves")] == [made]
    client.records.create("leaves", {"days": 1, "note": "x"}, record_id="r1")
    assert client.records.update("leaves", "r1", {"note": None}).data == {"days": 1}
    assert list(client.records.list("leaves")) == [client.records.get("leaves", "r1")]
    client.records.delete("leaves", "r1")
    client.forms.create("spare", SCHEMA)
    client.forms.delete("spare")
    assert (list(client.records.list("leaves")), names(client.forms.list())) == ([], ["leave"])


def test_categories_and_expressions(client):
    client.categories.create("hr", title="People", order=5)
    client.expressions.create("large", "amount > 1")
    old = client.categories.get("hr").etag
    changed = client.categories.update("hr", order=0, etag=old)
    assert changed == client.categories.get("hr") == models.Category("hr", "People", 0, etag=changed.etag)
    with pytest.raises(errors.Conflict):
        client.categories.delete("hr", etag=old)
    assert client.expressions.update("large", expression="amount > 2").expression == "amount > 2"
    assert list(client.expressions.list()) == [client.expressions.get("large")]
    client.categories.delete("hr")
    client.expressions.delete("large")
    assert list(client.categories.list()) == list(client.expressions.list()) == []


def test_the_directory_is_read_every_way(client):
    directory = client.directory
    assert directory.upsert(users=[models.UserRecord(id="new", name="New")], dry_run=True).users.created == 1
    assert (ids(directory.users(active=False)), ids(directory.users(ids=[]))) == (["gone"], [])
    assert list(directory.departments(q="nor")) == [directory.department("north")]
    assert ids(directory.department_members("north")) == ["mia", "stu"]
    assert (ids(directory.posts()), ids(directory.post_members("cfo"))) == (["cfo"], ["cfo"])
    assert (ids(directory.groups()), ids(directory.group_members("audit"))) == (["audit"], ["fay"])
    away = client.acting_as("ann").delegations
    rule = away.create("bob", datetime(2999, 1, 1, tzinfo=UTC)).delegation
    assert list(client.delegations.list(everyone=True)) == list(away.list()) == [rule]
    away.delete(rule.id)
    assert list(away.list()) == []


def test_credentials_audit_and_the_service(client):
    made = client.credentials.create("worker", [models.Permission.WORK_LEASE], queues=[]).credential
    assert (client.credentials.get(made.id), made.queues) == (made, [])
    assert client.credentials.revoke(made.id).revoked_at in [each.revoked_at for each in client.credentials.list()]
    assert len(list(client.audit.list(resource=f"credential/{made.id}"))) == 2
    client.service.check_health()
    assert (client.service.openapi()["openapi"][:3], client.service.sign_in().issuers) == ("3.1", [])


def test_a_webhook_is_made_replayed_and_removed(tmp_path):
    site = Site.open(tmp_path, Config(allow_private_webhooks=True)).hire()
    webhooks = client_of(site).webhooks
    site.publish(ANN)
    with closing(site.host), Server() as receiver:
        hook = webhooks.create(receiver.url, types=["instance.started"]).webhook
        request = site.start()
        site.settle()
        [delivery] = webhooks.deliveries(hook.id, state="delivered")
        assert webhooks.replay(hook.id, delivery.id).delivery.event.instance_id == request
        assert [webhooks.disable(hook.id).webhook.enabled, webhooks.enable(hook.id).webhook.enabled] == [False, True]
        assert webhooks.get(hook.id) == hook
        webhooks.delete(hook.id)
        assert list(webhooks.list()) == []


def test_a_request_is_worked_on_and_ended(site, client):
    site.publish(ANN)
    stu, ann, bob = map(client.acting_as, ("stu", "ann", "bob"))
    first, second, third, fourth, fifth = (stu.instances.start("flow", {}, business_key=k).instance for k in "abcde")
    stu.instances.urge(first.id, comment="Please")
    stu.instances.comment(first.id, "Today, if you can")
    assert "transfer" in ann.tasks.get(first.tasks[0].id).actions
    moved = ann.tasks.act(first.tasks[0].id, "transfer", user="cat").instance
    client.tasks.reassign(moved.tasks[0].id, "bob")
    [task] = bob.tasks.list()
    assert bob.tasks.approve(task.id, comment="Fine").instance.status == "approved"
    assert [e.comment for e in stu.instances.history(first.id) if e.comment] == ["Please", "Today, if you can", "Fine"]
    assert "a" in [step.node_id for step in stu.instances.progress(first.id).steps]
    assert ann.tasks.reject(second.tasks[0].id).instance.status == "rejected"
    assert stu.instances.withdraw(third.id, reason="Mistake").instance.reason == "Mistake"
    assert client.instances.cancel(fourth.id).instance.status == "cancelled"
    batch = [models.BatchItem(task_id=each.tasks[0].id, action="approve") for each in (fourth, fifth)]
    assert [result.status for result in ann.tasks.batch(batch).results] == [409, 200]
    assert ids(stu.instances.list(view="started", status="approved", business_key="e")) == [fifth.id]


def test_incidents_are_retried_assigned_and_cancelled(site, client):
    site.publish(Graph().approval("a", "field:who").line())
    for _ in range(3):
        site.start()
    first, second, third = client.incidents.list(definition="flow")
    assert client.incidents.get(first.id) == first
    assert client.incidents.retry(first.id, data={"who": "ann"}).instance.tasks[0].assignee == "ann"
    assert client.incidents.assign(second.id, ["bob"]).instance.tasks[0].assignee == "bob"
    assert client.incidents.cancel(third.id, reason="No one").instance.status == "cancelled"


@pytest.mark.parametrize("lost", ["/attachments", "/_blobs", "/complete"])
def test_an_upload_repeated_after_a_lost_reply_attaches_the_file_once(site, client, wire, lost):
    site.publish(ANN)
    request, content = site.start(), bytes(range(256))
    attachments = client.acting_as("stu").attachments
    wire.losing += [lost] * (1 if lost == "/_blobs" else 3)
    with pytest.raises(errors.NetworkError) as raised:
        attachments.upload(request, "发票 1.pdf", content)
    made = attachments.upload(request, "发票 1.pdf", content, idempotency_key=raised.value.idempotency_key).attachment

    assert list(attachments.list(request)) == [made]
    assert (made.name, attachments.download(request, made.id)) == ("发票 1.pdf", content)
    assert {"authorization" in sent.headers for sent in wire.sent if "/_blobs" in sent.url.path} == {False}


def test_a_download_that_does_not_match_its_hash_is_refused():
    stated = {"id": "a", "name": "n", "size": 1, "sha256": "0", "added_by": None, "added_at": "2030-01-01T00:00:00Z"}
    client = answering(lambda _: httpx.Response(200, json={"data": {"attachment": stated, "url": "/file"}}))
    with pytest.raises(errors.NetworkError, match="SHA-256"):
        client.attachments.download("r", "a")


def test_a_job_is_waited_for_and_reports(site, client):
    site.publish(ANN)
    request = site.start()
    job = client.jobs.start(models.HandoverJob(user="ann", successor="bob")).job
    with pytest.raises(TimeoutError):
        client.jobs.wait(job.id, timeout=0)
    assert client.jobs.cancel(job.id).job.state == "cancelled"
    client.jobs.resume(job.id)
    ended = client.jobs.wait(job.id, pause_seconds=0, progress=lambda _: site.settle())
    assert (ended.state, list(client.jobs.list())) == ("done", [ended])
    [finding] = client.jobs.report(job.id)
    assert (finding.instance_id, finding.remarks[0].after) == (request, ("bob",))
