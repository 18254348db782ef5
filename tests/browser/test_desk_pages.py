"""What holds for every page: list states, accessibility, and which code loads."""

import re

import pytest
from playwright.sync_api import expect

from signoff.host.assets import ROOT
from tests.browser.desk import button, card, offer
from tests.host.processes import eventually
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

AXE = ROOT / "console/node_modules/axe-core/axe.min.js"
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
EVERY_KIND = {
    "type": "object",
    "required": ["text"],
    "properties": {
        "text": {"type": "string"},
        "notes": {"type": "string", "format": "multiline"},
        "amount": {"type": "number"},
        "urgent": {"type": "boolean"},
        "day": {"type": "string", "format": "date"},
        "size": {"enum": ["S", "L"]},
        "people": {"type": "array", "items": {"type": "string", "format": "user"}},
        "lines": {"type": "array", "items": {"type": "object", "properties": {"cost": {"type": "number"}}}},
        "other": {},
    },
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


def serious_problems(page):
    expect(page.get_by_role("status", name="Loading")).to_have_count(0)
    page.evaluate(AXE.read_text())
    # Half-faded text would be measured as faint.
    page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
    return [
        (page.url, found["id"], node["html"][:200], node["failureSummary"])
        for found in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        for node in found["nodes"]
        if found["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("phone", "language"), [(False, "en"), (True, "zh")])
def test_axe_finds_no_serious_problem_on_the_desk(visit, demo, phone, language):
    name = f"axe-{language}"
    graph = one_step("lina", fieldPermissions={"amount": "required", "people": "write"})
    demo.publish(graph, name, schema=EVERY_KIND)
    request = demo.start({"text": "x", "amount": 1, "lines": [{"cost": 2}]}, name, "lina", title=name)
    waiting = demo.start({"text": "x", "amount": 1, "lines": [{"cost": 2}]}, name, "alex", title=name)
    page = visit("/nowhere", phone=phone, language=language)
    problems = []
    for path, ready in {
        "/todo": "main li",
        "/done": "main li",
        "/started": "main li",
        "/copied": "main .ant-empty",
        "/away": "main .ant-empty",
        "/start": "main section a",
        f"/start/{name}": "main textarea",
        f"/requests/{request}": "main .ant-alert",
        f"/requests/{waiting}": "main .ant-select",
    }.items():
        page.goto("/#/nowhere")
        expect(page.locator("main h1 + *, main .card")).to_have_count(0)
        page.goto(f"/#{path}")
        expect(page.locator(ready).first).to_be_visible()
        problems += serious_problems(page)
    button(page, "Approve" if language == "en" else "同意").click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    assert problems + serious_problems(page) == []


def test_the_graph_s_code_loads_only_when_the_graph_is_asked_for(visit, demo):
    demo.publish(one_step("fang", title="Count it"), "light")
    demo.start({}, "light", "alex", title="Light reading")
    page = visit("/todo", "fang")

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
