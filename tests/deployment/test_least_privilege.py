"""A tour that makes each function use every right that it has. A new right in the template needs a stop here."""

from uuid import uuid4

import httpx
from msgspec.structs import replace

from signoff.host.transport import DirectTransport
from signoff_core.ports.runtime import Config
from signoff_core.services.auth.repository import NAMESPACES
from signoff_core.services.notifications.repository import Webhook, save_webhook
from signoff_core.services.resources import downloads
from signoff_core.store.session import SYSTEM, Session
from tests.authority.company import flow, matrix, try_start
from tests.deployment.privileges import findings, record
from tests.events.server import Server
from tests.events.subscribing import Hook
from tests.events.workspaces import Slack
from tests.jobs.driving import restart, run_job
from tests.sessions.browsing import signed_in
from tests.sessions.provisioning import Provider
from tests.support.graphs import Graph
from tests.support.site import Site

DAY_MINUTES = 24 * 60


def test_each_policy_grants_exactly_what_its_function_uses(tmp_path, monkeypatch):
    record(monkeypatch, made := set())
    site = Site.open(tmp_path, Config(mail_from="signoff@example.com", allow_private_webhooks=True)).hire()
    web = httpx.Client(transport=DirectTransport(site.host), base_url="http://127.0.0.1")

    keep_house(site)
    import_a_conflicting_package(site, web)
    publish(site)
    keep_tables(site)
    for deliver in (site.settle, lambda: deliver_by_sweep(site)):
        request = run_a_request(site, web, deliver)
    download_large_evidence(site, request, monkeypatch)
    archive_and_restore(site, request)
    make_a_field_unique(site)
    retry_a_delivery(site)
    index_and_export(site)
    sign_in_and_provision(site)
    decide_in_a_chat(site)
    review_changes(site)
    seal_an_old_secret(site)

    assert not findings(made), "\n".join(findings(made))


def decide_in_a_chat(site):
    site.publish(Graph().approval("A", "ann").line(), "chatted")
    with Slack(site) as slack:
        site.start(definition="chatted")
        slack.click("ann", "approve")
    assert site.by("ann").items("/v1/notifications")
    assert site.delete("/v1/chat/slack").status == 200


def review_changes(site):
    assert site.post("/v1/templates/travel/install", {"publish": True}).data
    site.publish(Graph().approval("A", "bob").line(), "review")
    for resource in ("definition/chatted", "calendar/office"):
        assert site.put(f"/v1/reviews/{resource}", {"process": "review"}).data
    assert site.post("/workflow-definitions/chatted/draft", {}).data
    calendar = {"timezone": "UTC", "hours": {"mon": ["09:00-10:00"]}}
    for held in (site.post("/workflow-definitions/chatted/publish", {}), site.put("/v1/calendars/office", calendar)):
        site.approve(held.data["change"]["id"], "bob")
        site.settle()
        assert site.get(f"/v1/changes/{held.data['change']['id']}").data["state"] == "applied"


def seal_an_old_secret(site):
    session = Session(site.runtime, site.namespace)
    save_webhook(session, Webhook("0" * 32, "https://old.invalid/", "whsec_AAAA", 0, ("none",)))
    session.commit()
    site.host.invoke("sweep", {})


def keep_house(site):
    assert site.get("/v1/sign-in").data
    assert site.post("/v1/evidence-keys/rotate").data
    assert site.items("/v1/evidence-keys")
    assert site.credential("admin").items("/v1/credentials")
    assert site.hire([{"id": "fay", "name": "Fay", "roles": []}], []).items("/v1/users?q=fay")
    assert site.items("/v1/roles/finance/members")
    assert site.post("/v1/categories", {"name": "unused"}).data
    assert site.delete("/v1/categories/unused").status < 300
    draft = site.post("/workflow-definitions", {"code": "unused", "name": "Unused"}).data
    assert site.get("/workflow-definitions").data["items"]
    assert site.delete(f"/workflow-definitions/{draft['id']}").status == 200


def publish(site):
    assert site.post("/v1/queues", {"name": "work"}).data
    site.publish(Graph().line(), "child")
    graph = Graph().approval("A", "ann", timeoutMinutes=60).node("call", "subprocess", definitionId="child")
    site.publish(graph.node("work", "task", queue="work").line())
    assert site.items("/v1/workflow-definitions/flow/versions")
    site.publish(Graph().approval("pick", "starter-choice").line(), "picked")
    assert site.by("stu").get("/v1/startable/picked/candidates?node=pick").data["items"]


def keep_tables(site):
    assert site.put("/v1/tables/doa", matrix()).data
    assert site.by("ann").get("/v1/tables").status == 403
    assert site.items("/v1/tables/doa/versions")


def import_a_conflicting_package(site, web):
    site.publish(Graph().approval("A", "role:finance").line(), "moved")
    package = site.get("/api/workflows/moved/package").content
    site.publish(Graph().line(), "moved", "v2")
    headers = {"Authorization": f"Bearer {site.token}"}
    inspected = web.post(
        "/api/workflow-package-inspections", files={"file": ("a.csapkg.zip", package)}, headers=headers
    )
    resolution = {"action": "rename", "new_workflow_id": "copy"}
    body = {"inspection_id": inspected.json()["inspection"]["id"], "resolution": resolution}
    assert site.post("/api/workflow-package-imports", body, key=str(uuid4())).status == 201


def deliver_by_sweep(site):
    """As when the stream loses every record."""
    while site.host.triggers.sweep():
        while site.host.triggers.step() or site.host.triggers.outbound():
            pass


def run_a_request(site, web, deliver):
    request = site.start()
    deliver()
    attachments = f"/v1/instances/{request}/attachments"
    upload = site.by("stu").post(attachments, {"name": "receipt.txt", "size": 4}).data
    assert web.post(upload["url"], data=upload["fields"], files={"file": b"paid"}).status_code == 204
    assert site.by("stu").post(f"{attachments}/{upload['id']}/complete", {}).data
    assert site.by("ann").items("/v1/tasks")
    site.approve(request, "ann")
    deliver()
    work = site.post("/v1/queues/work/lease", {}).data["work"]
    assert site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"]}).data
    deliver()
    assert site.by("ann").items("/v1/tasks?state=done")
    assert request in [each["id"] for each in site.items("/v1/instances?view=managed&status=approved")]
    return request


def archive_and_restore(site, request):
    site.pass_minutes(2 * DAY_MINUTES)
    assert site.get("/v1/insight/flow").data
    job = site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data["job"]
    site.settle()
    assert site.get(f"/v1/jobs/{job['id']}").data["state"] == "done"
    assert site.get(f"/v1/instances/{request}/evidence").status == 200
    assert site.post(f"/v1/instances/{request}/restore", {}).data


def download_large_evidence(site, request, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(downloads, "REPLY_BYTES", 0)
        assert site.get(f"/v1/instances/{request}/evidence").status == 303


def make_a_field_unique(site):
    site.publish(flow(), "invoices")
    site.start({"amount": 1, "invoice": "A-1"}, "invoices")
    site.publish(flow(settings={"unique": [["invoice"]]}), "invoices", "v2")
    site.settle()
    assert try_start(site, {"amount": 1, "invoice": "A-1"}, definition="invoices").status == 409


def retry_a_delivery(site):
    """The scheduler brings a retry to the step queue, and the step function passes it on to the outbound one."""
    with Server() as receiver:
        hook = Hook(site, receiver.url)
        receiver.statuses = [500]
        site.start()
        site.settle()
        site.pass_minutes(5)
    assert hook.outcomes == [("delivered", [500, 200])]


def index_and_export(site):
    """In a namespace of the first release, a request is archived before its search rows have been written."""
    site.publish(Graph().line(), "wordy")
    site.start(definition="wordy", title=" ".join(f"w{number}" for number in range(40)))
    site.host.triggers.relay()
    with site.runtime.steps.take(100):
        pass
    site.clock.advance(1)
    run_job(site, "archive", retention_days=0)
    registry = Session(site.runtime, SYSTEM)
    NAMESPACES.save(registry, replace(NAMESPACES.get(registry, "test"), is_indexed=False), "test")
    registry.commit()
    restart(site)
    assert site.get(f"/v1/jobs/{run_job(site, 'export', of='requests', filter={'q': 'w39'})['id']}/download").data


def sign_in_and_provision(site):
    scim = Provider(site)
    scim.add_user("zoe")
    scim.ok("DELETE", f"/Groups/{scim.add_group('Buyers', 'zoe')['id']}")
    assert scim.find("Users")
    browser = signed_in(site, "zoe")
    assert browser.items("/v1/sessions")
    assert browser.delete("/v1/sessions/current").data
    address = {"email": "zoe@corp.example", "namespace": "test"}
    assert browser.post("/v1/sessions/mail", address).status == 202
    assert browser.post("/v1/sessions/mail/confirm", address | {"code": "0"}).status == 401
    assert run_job(site, "export", of="evidence")["processed"]
