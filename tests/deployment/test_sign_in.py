"""Sessions and SCIM, on the emulated stack."""

from signoff_core.evidence.verifying import verify
from tests.sessions.browsing import signed_in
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
