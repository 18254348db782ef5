"""A list is found again as it was left."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, card, field, pick
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

WAYS_BACK = [lambda page: page.go_back(), lambda page: page.get_by_role("link", name="Back", exact=True).click()]


def test_filters_are_kept_in_the_address(visit, demo):
    demo.publish(one_step("grace"), "filtered")
    demo.start({}, "filtered", "alex", title="Filtered in")
    page = visit("/started?status=nonsense", "alex")
    button(page, "In progress").click()
    pick(page, "Process", "filtered")
    expect(page).to_have_url(re.compile(r"status=running&process=\w"))

    def is_filtered():
        expect(button(page, "In progress")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("main li a")).to_have_text(["Filtered in"])

    for go_back in WAYS_BACK:
        page.get_by_role("link", name="Filtered in").click()
        expect(card(page, "Progress")).to_be_visible()
        go_back(page)
        is_filtered()
    page.reload()
    is_filtered()
    page.get_by_role("link", name="Copied to me").click()
    expect(button(page, "All")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    is_filtered()


def test_ticks_loaded_pages_and_the_scroll_position_outlive_back_and_a_refresh(visit, demo):
    demo.publish(one_step("noah"), "long-list")
    requests = [demo.start({}, "long-list", "alex", title=f"Row {number:02}") for number in range(55)]
    page = visit("/todo", "noah")
    button(page, "Load more").click()
    tick = field(page, "Select Row 00")
    tick.check()

    def is_as_left():
        expect(tick).to_be_checked()
        expect(page.get_by_role("link", name="Row 00")).to_be_in_viewport()

    for go_back in WAYS_BACK:
        page.get_by_role("link", name="Row 00").click()
        expect(card(page, "Progress")).to_be_visible()
        go_back(page)
        is_as_left()
    page.reload()
    is_as_left()
    held = []
    page.route("**/v1/me", lambda call: held.append(call))
    with page.expect_response(re.compile(r"assets/inbox.*js")) as script:
        page.reload()
    # The page's code is there before the server has said who is signed in.
    page.evaluate("(url) => import(url).then(() => new Promise((idle) => requestIdleCallback(idle)))", script.value.url)
    page.unroute("**/v1/me")
    is_as_left()
    with page.expect_response(re.compile(r"/v1/tasks\?.*cursor=")):
        button(page, "Refresh").click()
    expect(tick).to_be_checked()
    for request in requests:
        demo.approve(request, "noah")
