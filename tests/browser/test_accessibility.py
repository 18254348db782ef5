"""Every page passes every default rule of axe-core, and fits its window."""

import os
import re

import pytest
from playwright.sync_api import expect

from signoff.host.assets import ROOT
from tests.browser.desk import button
from tests.events.server import Server
from tests.host.processes import served
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser

AXE = ROOT / "console/node_modules/axe-core/axe.min.js"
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
ROUTES = [
    path
    for file in sorted(ROOT.glob("console/src/*/routes.ts"))
    for path in re.findall(r"\bpath: '([^']+)'", file.read_text())
]
TABS = re.findall(r"(\w+): lazily", (ROOT / "console/src/definitions/DefinitionPage.vue").read_text())
SCREENS = pytest.mark.parametrize(("phone", "language"), [(False, "en"), (True, "zh")])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A demo of its own, which may send a webhook to `receiver`."""
    settings = os.environ | {"SIGNOFF_ALLOW_PRIVATE_WEBHOOKS": "true"}
    with served(tmp_path_factory.mktemp("pages") / "data", "--demo", "--test-clock", env=settings) as site:
        yield site


@pytest.fixture(scope="module")
def receiver():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def addresses(demo, receiver):
    """For each route, the addresses that show it. A new route with a parameter fails here until it is given some."""
    webhook = demo.post("/v1/webhooks", {"url": receiver.url, "types": ["instance.started"]})
    graph = one_step("lina", fieldPermissions={"amount": "required", "people": "write"})
    demo.publish(graph, "axe", schema=EVERY_KIND)
    data = {"text": "x", "amount": 1, "lines": [{"cost": 2}]}
    stopped, waiting = (demo.start(data, "axe", starter, title="Every kind") for starter in ("lina", "alex"))
    assert demo.post("/v1/forms", {"name": "axe", "schema": EVERY_KIND}).data
    assert demo.post("/v1/collections", {"name": "axe", "form": "axe"}).data
    job = demo.post("/v1/jobs", {"kind": "backtest", "definition": "axe", "version": "v1"})
    examples = {
        "/start/:id": ["/start/axe", "/start/purchase"],
        "/requests/:id": [
            f"/requests/{stopped}",
            f"/requests/{demo.items('/v1/instances?definition=purchase')[0]['id']}",
        ],
        "/tasks/:id": [f"/tasks/{demo.task_id(waiting, 'lina')}"],
        "/definitions/:id/:tab?": [f"/definitions/expense/{tab}" for tab in TABS],
        "/definitions/:id/design": ["/definitions/expense/design"],
        "/tables/:name": ["/tables/doa", "/tables/budgets", "/tables/new"],
        "/totals/:name": ["/totals/spend"],
        "/forms/:name": ["/forms/axe"],
        "/collections/:name": ["/collections/axe"],
        "/directory": [f"/directory?tab={kind}" for kind in ("user", "dept", "role")],
        "/jobs/:id": [f"/jobs/{job.data['job']['id']}"],
        "/webhooks/:id": [f"/webhooks/{webhook.data['webhook']['id']}"],
    }
    return {route: examples[route] if ":" in route else examples.get(route, [route]) for route in ROUTES}


def load(page, address):
    page.goto("about:blank")
    page.goto(f"/#{address}")
    expect(page.locator("main > *").first, address).to_be_attached()
    page.wait_for_load_state("networkidle")
    expect(page.locator(".ant-skeleton, .failure"), address).to_have_count(0)


def problems_of(page):
    page.evaluate(AXE.read_text())
    # Half-faded text would be measured as faint.
    page.evaluate("Promise.allSettled(document.getAnimations().map((each) => each.finished))")
    address = page.url.partition("#")[2]
    problems = [
        f"{address}: {found['id']}: {node['html'][:200]} {node['failureSummary']}"
        for found in page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        for node in found["nodes"]
    ]
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [*problems, f"{address}: wider than the window"] if too_wide else problems


@SCREENS
def test_every_page(visit, addresses, phone, language):
    page, problems = visit("/nowhere", phone=phone, language=language), []
    for address in ["/nowhere", *(address for each in addresses.values() for address in each)]:
        load(page, address)
        problems += problems_of(page)
    assert not problems, "\n".join(problems)


@SCREENS
def test_a_dialog_and_the_sign_in_page(visit, addresses, phone, language):
    page = visit("/nowhere", phone=phone, language=language)
    load(page, addresses["/tasks/:id"][0])
    button(page, {"en": "Approve", "zh": "同意"}[language]).click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    problems = problems_of(page)
    page.context.clear_cookies()
    page.evaluate("localStorage.setItem('signoff.signedOut', '1')")
    load(page, "/")
    page.get_by_text({"en": "Use an access token", "zh": "使用访问令牌"}[language]).click()
    expect(page.locator("input[type=password]")).to_be_visible()
    problems += problems_of(page)
    assert not problems, "\n".join(problems)
