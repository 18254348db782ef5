"""Templates, confirming a weaker version, reviews, and a preview that becomes a scenario."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import Designer
from tests.browser.desk import act, button, card, confirm, field, pick, row
from tests.cli.running import run
from tests.host.processes import eventually
from tests.support.graphs import one_step

pytestmark = pytest.mark.browser


def test_a_weaker_version_is_ticked_reviewed_and_then_published(visit, demo):
    policy = {"policies": [{"name": "Grace signs", "require": ["A"]}]}
    for name, graph, settings in (("guarded", one_step("grace"), policy), ("guard", one_step("omar"), {})):
        assert demo.by("lina").post("/v1/workflow-definitions", {"name": name}).data
        demo.publish(graph, name, settings=settings)
    page = visit("/reviews")
    button(page, "Require a review").click()
    pick(page, "Name", "guarded")
    pick(page, "Review process", "guard")
    confirm(page, "Save")
    expect(row(page, "guarded")).to_be_visible()

    assert demo.post("/workflow-definitions/guarded/draft", {}).data
    assert demo.put("/workflow-definitions/guarded", {"definitionJson": one_step("wei").drawing(), "options": {}}).data
    page.goto("/#/definitions/guarded/design")
    Designer(page).button("Publish").click()
    publish = page.get_by_role("dialog").get_by_role("button", name="Publish")
    expect(page.get_by_role("dialog")).to_contain_text("Grace signs")
    expect(publish).to_be_disabled()
    page.get_by_role("dialog").get_by_role("checkbox").check()
    publish.click()
    button(page, "Open the request").click()
    expect(card(page, "The change")).to_contain_text("changes once this is approved")

    reviewer = visit(page.url.partition("#")[2], "omar")
    for shown in ("Grace signs", "Grace Okafor → Zhang Wei", "0 of 0 past requests"):
        expect(card(reviewer, "The change")).to_contain_text(shown)
    act(reviewer, "Approve")
    assert eventually(lambda: len(demo.items("/v1/workflow-definitions/guarded/versions")) == 2)


def test_a_template_opens_in_the_designer_and_its_preview_is_a_scenario_that_passes(visit, tmp_path):
    page = visit("/definitions")
    button(page, "New process").click()
    page.get_by_role("button", name="Legal and finance review together").click()
    expect(field(page, "Name")).to_have_value("Contract")
    confirm(page, "Create")
    designer = Designer(page)
    designer.button("Preview").click()
    for label, text in {"Other party": "Harbour: #1", "Total value": "100000.10", "Ends on": "2030-01-01"}.items():
        designer.field(label).fill(text)
    designer.button("Show the route").click()
    assert run("init", tmp_path, "--template", "contract").ok
    with page.expect_download() as saved:
        designer.button("Save as a scenario").click()
    saved.value.save_as(tmp_path / "tests" / saved.value.suggested_filename)
    assert run("test", tmp_path).out.endswith("2 passed, 0 failed.\n")
