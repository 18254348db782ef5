"""Chromium on the built console, served by `signoff serve --demo`."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from signoff.host.console import console_folder
from tests.browser import chromium
from tests.browser.windows import WindowPool
from tests.host.processes import served

DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    """One demo for every test, so each names its own definitions. It is a `Site`: `demo.by("lina").get(...)`."""
    if not (console_folder() / "index.html").exists():
        pytest.fail("The console is not built. Run: make setup", pytrace=False)
    with served(tmp_path_factory.mktemp("demo") / "data", "--demo", "--test-clock") as site:
        yield site


@pytest.fixture(scope="package")
def windows(browser):
    return WindowPool(browser)


@pytest.fixture
def visit(windows, demo):
    """`visit("/todo", "alex")` gives a page in a window of its own. A script error or CSP violation fails the test.

    With no user, it is a newcomer's first visit. The others have folded a request's graph away, which saves time.
    A test of what a page downloads passes `cached=False`.
    """
    tokens = {user["id"]: user["token"] for user in demo.get("/_dev/demo").json["users"]}
    borrowed, errors = ExitStack(), []

    def visit(path="/", user="lina", *, phone=False, language="en", moving=False, locale=None, cached=True):
        options = {
            "base_url": demo.url,
            "viewport": PHONE if phone else DESKTOP,
            "locale": locale or ("zh-CN" if language == "zh" else "en-GB"),
            "has_touch": phone,
            "reduced_motion": None if moving else "reduce",
        }
        stored = {"signoff.graph": "false"} if user else {}
        window = borrowed.enter_context(windows.borrow(options, stored, cached=cached and bool(user)))
        if user:
            assert window.request.post("/v1/sessions", headers={"Authorization": f"Bearer {tokens[user]}"}).ok
        page = window.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(f"/#{path}")
        return page

    with borrowed:
        yield visit
    assert not errors
