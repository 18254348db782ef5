"""Signing in at a real identity provider, and what tabs do when a session ends."""

import json
import os
import re
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.desk import act, button, confirm, field, offer, row
from tests.host.processes import free_port, running, served, wait_for_port
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser
ANN, BOB = "ann@example.com", "bob@example.com"


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    """People are known by their address, which this provider gives only through userinfo."""
    folder, port = tmp_path_factory.mktemp("oidc"), free_port()
    issuer = {
        "issuer": f"http://localhost:{port}",
        "audience": "console",
        "client_id": "console",
        "namespace": "default",
    }
    issuer |= {"client_secret": "a-secret-for-tests", "user_claim": "email", "scope": "openid email"}
    with served(
        folder / "data", "--test-clock", env=os.environ | {"SIGNOFF_OIDC_ISSUERS": json.dumps([issuer])}
    ) as site:
        people = [{"id": f"{name}@example.com", "name": name.title()} for name in ("ann", "bob", "unverified")]
        site.hire([*people, {"id": "stu", "name": "Stu"}], [])
        site.publish(one_step(f"user:{ANN},{BOB}", approvalMode="any"))
        site.publish(one_step(f"user:{ANN}", reauthenticate=True), "payment")
        command = ["node", Path(__file__).with_name("provider.mjs"), str(port), site.url]
        with running(command, folder / "provider.log") as provider:
            wait_for_port(port, provider, folder / "provider.log")
            yield SimpleNamespace(site=site, provider=provider)


@pytest.fixture
def window(browser, company):
    with browser.new_context(base_url=company.site.url, locale="en-GB", reduced_motion="reduce") as window:
        window.set_default_timeout(20_000)
        window.route(re.compile("^https://"), lambda route: route.abort())
        yield window


def opened(window, path):
    page = window.new_page()
    page.goto(f"/#{path}")
    return page


def sign_in(page, name, how="Continue with", *, consents=True):
    page.get_by_role("button", name=how).click()
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill("anything")
    button(page, "Sign-in").click()
    if consents:
        button(page, "Continue").click()


def task_of(site, user=ANN, definition="flow"):
    request = site.start(definition=definition, title="New chairs")
    return request, f"/tasks/{site.task_id(request, user)}"


def test_a_mail_link_opened_while_signed_out_leads_to_its_task_and_leaves_no_token_in_the_browser(window, company):
    request, link = task_of(company.site)
    page = opened(window, link)
    sign_in(page, "ann")
    expect(page.get_by_role("heading", name="New chairs")).to_be_visible()
    page.reload()
    act(page, "Approve")
    (vote,) = company.site.history(request, "task.approved")
    assert (vote["actor"], vote["sign_in"], "code=" in page.url) == (ANN, "oidc", False)
    (cookie,) = [each for each in window.cookies() if each["name"] == "signoff_session"]
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    readable = page.evaluate("JSON.stringify([document.cookie, localStorage, sessionStorage])")
    assert not re.search("sg[sn]_|eyJ", readable)


def test_signing_out_reaches_every_tab_and_the_provider_and_the_next_person_gets_no_old_page(window, company):
    _, link = task_of(company.site)
    first = opened(window, link)
    sign_in(first, "ann")
    expect(first.get_by_role("heading", name="New chairs")).to_be_visible()
    second = opened(window, link)
    offer(second, "Approve")
    first.get_by_role("button", name="Account").click()
    button(first, "Sign out").click()
    expect(second.get_by_role("heading", name="Sign in to Signoff")).to_be_visible()
    first.get_by_role("button", name="Yes, sign me out").click()
    sign_in(first, "bob")
    expect(first.get_by_role("button", name="Account: Bob")).to_be_visible()
    expect(button(second, "Continue as Bob")).to_be_visible()
    expect(second.get_by_role("dialog")).to_be_hidden()


def test_a_tab_that_missed_a_change_of_person_cannot_act_as_the_new_one(window, company):
    request, link = task_of(company.site, BOB)
    page = opened(window, link)
    sign_in(page, "ann")
    offer(page, "Approve")
    bobs = company.site.credential(user_id=BOB).token
    assert window.request.post("/v1/sessions", headers={"Authorization": f"Bearer {bobs}"}).ok
    button(page.get_by_role("dialog"), "Approve").click()
    expect(page.get_by_role("dialog", name="Your sign-in has ended")).to_be_visible()
    assert company.site.history(request, "task.approved") == []


@pytest.mark.parametrize(
    ("definition", "minutes", "asked"), [("flow", 13 * 60, "has ended"), ("payment", 6, "it is you")]
)
def test_what_was_typed_outlives_an_expired_session_and_a_confirmation(window, company, definition, minutes, asked):
    request, link = task_of(company.site, definition=definition)
    page = opened(window, link)
    sign_in(page, "ann")
    field(offer(page, "Approve"), "Comment").fill("Checked twice")
    company.site.pass_minutes(minutes)
    button(page.get_by_role("dialog"), "Approve").click()
    expect(page.get_by_role("dialog", name=asked)).to_be_visible()
    with page.expect_response("**/v1/sessions/oidc/confirm"):
        if definition == "payment":
            sign_in(page, "ann", consents=False)
        else:
            page.get_by_role("button", name="Continue with").click()
    expect(field(offer(page, "Approve"), "Comment")).to_have_value("Checked twice")
    confirm(page, "Approve")
    assert company.site.history(request, "task.approved")[0]["comment"] == "Checked twice"


@pytest.mark.parametrize(
    ("name", "said"), [("stranger", "stranger@example.com"), ("unverified", "not confirmed your email")]
)
def test_a_wrong_account_is_told_why_and_can_be_changed(window, name, said):
    page = opened(window, "/todo")
    sign_in(page, name)
    expect(page.get_by_role("alert")).to_contain_text(said)
    sign_in(page, "ann", "Use another account")
    expect(page.get_by_role("button", name="Account: Ann")).to_be_visible()


def test_a_provider_that_refuses_or_hangs_gives_a_message(window, company):
    page = opened(window, "/todo")
    page.get_by_role("button", name="Continue with").click()
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("did not sign you in")
    company.provider.send_signal(signal.SIGSTOP)
    try:
        page.get_by_role("button", name="Continue with").click()
        expect(page.get_by_role("alert")).to_contain_text("localhost", timeout=40_000)
    finally:
        company.provider.send_signal(signal.SIGCONT)


def test_a_pasted_token_becomes_a_session_and_an_administrator_ends_someone_elses(browser, window, company):
    own = opened(window, "/sessions")
    sign_in(own, "bob")
    expect(row(own, "This browser")).to_contain_text("Through the identity provider")
    with browser.new_context(base_url=company.site.url, locale="en-GB") as other:
        page = opened(other, "/sessions")
        button(page, "Use an access token").click()
        for token in ("wrong", company.site.token):
            field(page, "Access token").fill(token)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert") if token == "wrong" else row(page, "With a token")).to_be_visible()
        field(page, "Show everyone’s").check()
        with page.expect_response(lambda reply: reply.request.method == "DELETE"):
            button(row(page, "Bob").first, "End").click()
    own.reload()
    expect(own.get_by_role("heading", name="Sign in to Signoff")).to_be_visible()
