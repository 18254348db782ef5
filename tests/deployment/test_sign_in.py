"""Sessions and SCIM, on the emulated stack."""

from signoff.host.stack import setup_link
from signoff_core.evidence.verifying import verify
from tests.sessions.browsing import Browser, signed_in
from tests.sessions.provisioning import Provider
from tests.support.graphs import one_step


def test_a_provisioned_person_approves_with_a_cookie_and_the_evidence_is_signed_with_the_sealed_key(stack_site):
    site = stack_site
    Provider(site).add_user("zoe")
    site.publish(one_step("zoe", reauthenticate=True))
    request, browser = site.start(), signed_in(site, "zoe")
    assert (
        browser.post(f"/v1/tasks/{site.task_id(request, 'zoe')}/approve", {}).data["instance"]["status"] == "approved"
    )
    assert verify(browser.get(f"/v1/instances/{request}/evidence").content).request.id == request
    cookie = browser.cookie
    assert browser.delete("/v1/sessions/current").data
    assert browser.get("/v1/me", headers={"Cookie": cookie}).status == 401


def test_deploying_gives_a_link_by_which_the_first_administrator_makes_their_account(stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", stack.endpoint)
    browser = Browser(stack.site("default"))
    account = {"code": setup_link(stack.outputs).partition("code=")[2], "name": "Ada", "email": "ada@example.com"}
    assert browser.post("/v1/sessions/setup", account).data
    assert (browser.person, setup_link(stack.outputs)) == ("ada@example.com", None)
