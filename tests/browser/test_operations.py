import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, card, confirm, field, lose_reply, pick, row
from tests.events.server import Server
from tests.host.processes import served
from tests.support.graphs import Graph, one_step
from tests.support.site import Caller

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A demo of its own: these tests archive everything, and send webhooks to this machine."""
    settings = os.environ | {"SIGNOFF_ALLOW_PRIVATE_WEBHOOKS": "true"}
    with served(tmp_path_factory.mktemp("operations") / "data", "--demo", "--test-clock", env=settings) as site:
        yield site


def test_incidents_are_retried_with_mended_data_assigned_or_cancelled(visit, demo):
    demo.publish(one_step("field:owner", title="Owner signs"), "unowned")
    mended, assigned, cancelled = (
        demo.start({}, "unowned", "alex", title=title) for title in ("Mend", "Staff", "Drop")
    )
    page = visit("/incidents")
    expect(row(page, "Mend")).to_contain_text(re.compile("Owner signs.*A field that the step needs is not filled in"))
    button(row(page, "Mend"), "Retry").click()
    button(page.get_by_role("dialog"), "Retry").click()
    expect(page.get_by_role("alert")).to_contain_text("The step stopped again")
    assert page.locator(".ant-message-success").count() == 0
    button(page, "Add a field").click()
    field(page, "Field name").fill("owner")
    field(page, "Value").fill("tom")
    confirm(page, "Retry")
    button(row(page, "Staff"), "Assign people").click()
    pick(page, "People", "Omar")
    confirm(page, "Assign people")
    button(row(page, "Drop"), "Cancel request").click()
    confirm(page, "Cancel request")
    assert (demo.open_tasks(mended), demo.open_tasks(assigned)) == (["A:tom"], ["A:omar"])
    assert demo.instance(cancelled)["status"] == "cancelled"


def test_a_person_is_added_deactivated_and_handed_over(visit, demo):
    page = visit("/directory")
    button(page, "Add a person").click()
    field(page, "ID").fill("alex")
    field(page, "Name").fill("Priya Nair")
    pick(page, "Department", "Finance")
    button(page, "Save").click()
    expect(page.get_by_role("alert").first).to_have_text("The ID alex is already in use.")
    field(page, "ID").fill("priya")
    confirm(page, "Save")
    assert demo.get("/v1/users/priya").data["department"] == "finance"

    demo.publish(one_step("priya"), "left-behind")
    request = demo.start({}, "left-behind", "alex", title="Left behind")
    button(row(page, "Priya"), "Edit").click()
    page.get_by_label("Active").uncheck()
    button(page, "Save").click()
    button(page, "Deactivate").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    button(row(page, "Inactive"), "Hand over").click()
    pick(page, "Successor", "Tom")
    confirm(page, "Hand over")
    expect(row(page, "Left behind")).to_contain_text("Priya Nair → Tom Becker")
    assert demo.open_tasks(request) == ["A:tom"]


def test_a_department_is_given_a_leader(visit, demo):
    page = visit("/directory")
    button(page, "Departments").click()
    button(row(page, "Sales"), "Edit").click()
    pick(page, "Leaders", "Grace")
    confirm(page, "Save")
    assert demo.get("/v1/departments/sales").data["leaders"] == ["grace"]
    button(row(page, "Sales"), "Members").click()
    expect(page.get_by_role("dialog")).to_contain_text("Noah Kim")


def test_a_back_test_s_report_says_whose_approvers_would_differ(visit, demo):
    demo.publish(one_step("grace", title="Sign"), "tested")
    demo.approve(demo.start({}, "tested", "alex", title="Past one"), "grace")
    body = {"kind": "backtest", "definition": "tested", "specification": one_step("omar", title="Sign").specification()}
    page = visit(f"/jobs/{demo.post('/v1/jobs', body).data['job']['id']}")
    expect(row(page, "Past one")).to_contain_text(re.compile(r"Sign · Other people\s*Grace Okafor → Omar Haddad"))


def test_an_archived_request_is_restored_from_its_link(visit, demo):
    demo.publish(Graph().line(), "bygone")
    request = demo.start({}, "bygone", "alex")
    demo.pass_minutes(1)
    page = visit("/jobs")
    button(page, "Archive").click()
    page.get_by_label("days ago").fill("0")
    confirm(page, "Count them")
    counted = page.url
    page.get_by_role("button", name=re.compile(r"Archive \d+ request")).click()
    expect(page).not_to_have_url(counted)
    expect(page.get_by_role("status").filter(has_text="Done")).to_be_visible()
    page.goto(f"/#/requests/{request}")
    button(page, "Restore from the archive").click()
    expect(card(page, "Progress")).to_contain_text("The request was approved")


def test_a_credential_works_until_it_is_revoked_and_the_audit_log_has_both(visit, demo):
    page = visit("/queues")
    button(page, "New queue").click()
    field(page, "Name").fill("payments")
    confirm(page, "Create")
    page.get_by_role("link", name="Credentials").click()
    button(page, "New credential").click()
    field(page, "Name").fill("Payment worker")
    field(page, "Take queued work").check()
    pick(page, "Only these queues", "payments")
    confirm(page, "Create")
    token = page.get_by_role("textbox", name="Token")
    expect(token).to_be_focused()
    worker = Caller(demo.host, token.input_value())
    me = worker.get("/v1/me").data
    assert (me["permissions"], me["queues"]) == (["work:lease"], ["payments"])
    page.keyboard.press("Escape")

    button(row(page, "Payment worker"), "Revoke").click()
    confirm(page, "Revoke")
    expect(row(page, "Payment worker")).to_contain_text("Revoked")
    assert worker.get("/v1/me").status == 401
    page.get_by_role("link", name="Audit log").click()
    field(page, "Search").fill(me["credential_id"])
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile("Credential · Revoked"), re.compile("Credential · Created")]
    )
    pick(page, "Action", "Created")
    expect(page.locator("tbody tr")).to_have_text([re.compile("Credential · Created")])


def test_a_webhook_s_delivery_is_listed_and_sent_again(visit, demo):
    demo.publish(one_step("grace"), "hooked")
    demo.settle()
    with Server() as receiver:
        page = visit("/webhooks")
        button(page, "New webhook").click()
        field(page, "Address").fill(receiver.url)
        pick(page, "Events", "instance.started")
        confirm(page, "Create")
        expect(page.get_by_role("textbox", name="Signing secret")).to_be_focused()
        page.keyboard.press("Escape")
        request = demo.start({}, "hooked", "alex")
        demo.settle()
        page.get_by_role("link", name="Deliveries").click()
        expect(row(page, "instance.started")).to_contain_text("HTTP 200")
        button(page, "Failed").click()
        page.reload()
        expect(page.get_by_text("Nothing matches")).to_be_visible()
        button(page, "All").click()
        button(page, "Send again").click()
        expect(page.get_by_text("It will be sent again")).to_be_visible()
        demo.settle()
        assert [event["instance_id"] for event in receiver.events] == [request, request]
        page.get_by_role("link", name="Back").click()
        button(page, "Delete").click()
        confirm(page, "Delete")
        expect(page.get_by_text("There are no webhooks yet")).to_be_visible()


def test_rotating_the_evidence_key_keeps_the_old_one_listed(visit, demo):
    [old] = demo.items("/v1/evidence-keys")
    page = visit("/evidence-keys")
    button(page, "Rotate the key").click()
    confirm(page, "Rotate the key")
    expect(row(page, old["fingerprint"])).to_contain_text("Retired")
    expect(row(page, "Active")).to_have_count(1)


@pytest.mark.parametrize(
    ("kind", "label", "secret"), [("credential", "Name", "Token"), ("webhook", "Address", "Signing secret")]
)
def test_a_lost_secret_is_explained_and_what_it_belonged_to_is_removed(visit, demo, kind, label, secret):
    with Server() as receiver:
        page = visit(f"/{kind}s")
        button(page, f"New {kind}").click()
        field(page, label).fill(receiver.url)
        lose_reply(page, f"**/v1/{kind}s")
        button(page, "Create").click()
        expect(page.get_by_role("alert")).to_contain_text("was lost on its way here")
        confirm(page, "Create")
        expect(page.get_by_role("textbox", name=secret)).not_to_be_empty()
        named = [each for each in demo.items(f"/v1/{kind}s") if receiver.url in (each.get("name"), each.get("url"))]
        [usable] = [each for each in named if not each.get("revoked_at")]
        assert demo.delete(f"/v1/{kind}s/{usable['id']}").status == 200


def test_a_credential_lists_only_the_permissions_that_its_token_has(visit, demo):
    demo.hire([{"id": "reader", "name": "Rita Reader", "permissions": ["instances:read"]}], [])
    page = visit("/credentials")
    button(page, "New credential").click()
    field(page, "Name").fill("Rita's laptop")
    pick(page, "Acts as", "Rita")
    for permission in ("Read every request", "Administer"):
        field(page, permission).check()
    expect(page.get_by_role("alert")).to_contain_text("the token will not have them: Administer")
    confirm(page, "Create")
    expect(row(page, "laptop")).to_contain_text(re.compile(r"Read every request\s*Not in effect.*: Administer"))
    assert demo.patch("/v1/users/reader", {"active": False}).data
    page.reload()
    expect(row(page, "laptop")).to_contain_text("Person inactive")
    expect(row(page, "laptop")).not_to_contain_text("Read every request")


def test_deactivating_oneself_an_only_leader_or_a_named_person_asks_first(visit, demo):
    led = {"alone": ["lina"], "shared": ["lina", "tom"], "nominal": ["lina", "gone"]}
    departments = [{"id": key, "name": f"Team {key}", "leaders": leaders} for key, leaders in led.items()]
    demo.hire([{"id": "gone", "name": "Gone", "active": False}], departments)
    demo.publish(one_step("lina", title="Lina signs"), "names-lina")
    page = visit("/directory?q=lina")
    button(row(page, "Lina"), "Edit").click()
    page.get_by_label("Active").uncheck()
    button(page, "Save").click()
    question = page.get_by_role("dialog").filter(has_text="Deactivate Li Na")
    for warning in ("your own account", "Team alone", "Team nominal", "“names-lina” names this person at: Lina signs"):
        expect(question).to_contain_text(warning)
    expect(question).not_to_contain_text("Team shared")
    button(question, "Cancel").click()
    expect(question).to_be_hidden()
    assert demo.get("/v1/users/lina").data["active"]
