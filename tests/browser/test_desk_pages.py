"""What holds for every page: list states, and which code loads."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import button, card, offer
from tests.host.processes import eventually
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

LISTS = {
    "/todo": "/v1/tasks",
    "/done": "/v1/tasks",
    "/started": "/v1/instances",
    "/copied": "/v1/instances",
    "/managed": "/v1/instances",
    "/start": "/v1/startable",
    "/away": "/v1/delegations",
    "/incidents": "/v1/incidents",
    "/directory": "/v1/users",
    "/jobs": "/v1/jobs",
    "/credentials": "/v1/credentials",
    "/queues": "/v1/queues",
    "/webhooks": "/v1/webhooks",
    "/webhooks/any": "/v1/webhooks/any/deliveries",
    "/audit": "/v1/audit",
    "/evidence-keys": "/v1/evidence-keys",
    "/forms": "/v1/forms",
    "/collections": "/v1/collections",
    "/collections/any": "/v1/collections/any/records",
}


def test_each_list_shows_that_it_is_loading_has_failed_or_is_empty(visit, demo):
    assert demo.post("/v1/forms", {"name": "any", "schema": {"type": "object"}}).data
    assert demo.post("/v1/collections", {"name": "any", "form": "any"}).data
    page, held = visit("/nowhere"), []

    def answer(**reply):
        # The browser's events are handled only during a call to it.
        eventually(lambda: page.title() is not None and held).pop().fulfill(**reply)

    for path, route in LISTS.items():
        page.route(re.compile(rf"{route}(\?|$)"), lambda call: held.append(call))
        page.goto(f"/#{path}")
        expect(page.get_by_role("status", name="Loading"), path).to_be_visible()
        answer(status=403, json={"error": {"code": "PERMISSION_DENIED", "message": "Not today"}})
        button(page.get_by_role("alert").filter(has_text="Not today"), "Try again").click()
        answer(json={"data": {"items": [], "groups": [], "next_cursor": None}})
        expect(page.locator("main .ant-empty"), path).to_be_visible()
        page.unroute_all()


def test_an_address_that_changes_while_the_first_page_loads_is_followed(visit):
    page, held = visit("/todo"), []
    page.goto("about:blank")
    page.route(re.compile(r"/assets/AuditPage"), lambda call: held.append(call))
    page.goto("/#/audit", wait_until="commit")
    eventually(lambda: page.title() is not None and held)
    page.evaluate("location.hash = '#/started'")
    page.unroute_all()
    expect(page.get_by_role("heading", name="My requests")).to_be_visible()
    assert page.url.endswith("/#/started")


def test_the_inbox_loads_a_few_files_and_no_other_page_s_code(visit):
    page = visit("/todo", cached=False)
    expect(page.locator("li a.title").first).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map((each) => [each.name, each.encodedBodySize])")
    sizes = {found[1]: size for name, size in loaded if (found := re.search(r"/assets/(\w+)-.*\.(js|css)$", name))}
    assert sizes.keys() <= {"index", "style", "inbox", "entries"}
    assert 0 < sum(sizes.values()) < 350_000


def test_the_graph_s_code_loads_only_when_the_graph_is_asked_for(visit, demo):
    demo.publish(one_step("fang", title="Count it"), "light")
    demo.start({}, "light", "alex", title="Light reading")
    page = visit("/todo", "fang", cached=False)

    def has_loaded_x6():
        names = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        return any("graph-svg-stage" in page.request.get(name).text() for name in names if name.endswith(".js")) or any(
            "Designer" in name for name in names
        )

    page.get_by_role("link", name="Light reading").click()
    button(offer(page, "Approve"), "Cancel").click()
    assert not has_loaded_x6()
    button(page, "Show").click()
    expect(card(page, "Process graph").locator(".x6-node", has_text="Count it")).to_contain_text("Now")
    assert has_loaded_x6()
