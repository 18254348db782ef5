"""Looking after definitions: their states, grants, versions, imports and reports."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.designing import Designer, choose, create, stored
from tests.browser.desk import button, card, confirm, field, pick
from tests.host.processes import eventually
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser

MODEL = b"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn">
<process id="from-bpmn" name="From BPMN" isExecutable="true">
<startEvent id="s"/><userTask id="t" name="Sign it" f:assignee="omar" f:formKey="gone"/><endEvent id="e"/>
<sequenceFlow id="a" sourceRef="s" targetRef="t"/><sequenceFlow id="b" sourceRef="t" targetRef="e"/>
</process></definitions>"""


def step(node_id="check", user="sofia"):
    return Graph().approval(node_id, user, title=node_id).line().drawing()


def publish(demo, code, *graphs):
    create(demo, code, graphs[0])
    for graph in graphs:
        if graph is not graphs[0]:
            assert demo.post(f"/workflow-definitions/{code}/draft").data
            assert demo.put(f"/workflow-definitions/{code}", {"definitionJson": graph}).data
        assert demo.post(f"/workflow-definitions/{code}/publish").data


def act(page, name, action, *, asks=False):
    page.get_by_role("button", name=f"Actions for {name}", exact=True).click()
    page.get_by_role("menuitem", name=action).click()
    if asks:
        page.get_by_role("dialog").get_by_role("button", name=action).click()
        expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("menuitem", name=action)).to_be_hidden()


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "application/zip", "buffer": content})


def report(page, demo):
    page.wait_for_url(re.compile("/jobs/"))
    demo.settle()
    return demo.items(f"/v1/jobs/{page.url.rpartition('/')[2]}/report")


def test_a_definition_is_published_disabled_enabled_copied_reopened_and_deleted(visit, demo):
    create(demo, "lifecycle", step())
    page = visit("/definitions")
    page.get_by_role("textbox", name="Search", exact=True).fill("lifecycle")
    row = page.get_by_role("main").get_by_role("listitem")
    expect(row).to_have_count(1)
    for action, status in (("Publish", "Published v1"), ("Disable", "Disabled"), ("Enable", "Published v1")):
        act(page, "lifecycle", action, asks=action != "Enable")
        expect(row).to_contain_text(status)
    act(page, "lifecycle", "Edit as a new draft")
    expect(Designer(page).button("Save")).to_be_visible()
    page.goto("/#/definitions/lifecycle")
    act(page, "lifecycle", "Copy")
    page.get_by_role("button", name="Create").click()
    expect(Designer(page).node("check")).to_be_visible()
    page.get_by_role("link", name="Back").click()
    act(page, "lifecycle 2", "Delete", asks=True)
    page.wait_for_url(re.compile("/definitions$"))
    assert demo.get("/workflow-definitions/lifecycle-2").status == 404


def test_a_package_goes_through_an_overwrite_and_each_step_survives_a_reload(visit, demo):
    create(demo, "packaged", step("packed"))
    page = visit("/definitions/packaged")
    with page.expect_download() as download:
        act(page, "packaged", "Export")
    assert demo.put("/workflow-definitions/packaged", {"definitionJson": step("local")}).data

    page.goto("/#/definitions/import")
    upload(page, "broken.zip", b"not an archive")
    expect(page.get_by_role("alert")).to_contain_text("not a zip archive")
    upload(page, download.value.suggested_filename, download.value.path().read_bytes())
    page.wait_for_url(re.compile("inspection="))
    page.reload()
    expect(page.get_by_text("A different process already has this key")).to_be_visible()
    page.get_by_label("Overwrite its draft").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Overwrite packaged?")).to_be_visible()
    assert stored(demo, "packaged")["definitionJson"] == step("local")
    page.get_by_role("button", name="Overwrite", exact=True).click()
    page.wait_for_url(re.compile("result="))
    page.reload()
    expect(page.get_by_text("packaged was overwritten")).to_be_visible()
    assert stored(demo, "packaged")["definitionJson"] == step("packed")


def test_a_bpmn_model_becomes_a_draft_that_publishes(visit):
    page = visit("/definitions/import")
    upload(page, "model.bpmn", MODEL)
    expect(page.get_by_role("group", name="Process graph")).to_contain_text("Sign it")
    expect(page.get_by_role("main").get_by_role("listitem").filter(has_text="gone")).to_contain_text("Dropped")
    page.get_by_role("button", name="Import", exact=True).click()
    Designer(page).publish()


def test_a_diff_marks_what_was_added_changed_and_removed_on_the_canvas(visit, demo):
    older = Graph().approval("a", "sofia", title="Stays").approval("b", "omar", title="Goes").line()
    newer = Graph().approval("a", "fang", title="Stays").approval("c", "omar", title="Comes").line()
    publish(demo, "diffed", older.drawing(), newer.drawing())
    page = visit("/definitions/diffed/versions")
    for tone, title in (("changed", "Stays"), ("removed", "Goes"), ("added", "Comes")):
        expect(page.locator(f"[data-tone={tone}] .title")).to_have_text(title)
    expect(page.get_by_role("region", name="Changes to behaviour")).to_contain_text("Sofia Rossi → Wang Fang")


def test_a_denial_set_in_the_console_stops_that_person_starting(visit, demo):
    publish(demo, "granted", step())
    page = visit("/definitions/granted/grants")
    starters = page.get_by_role("region", name="Start requests")
    starters.get_by_role("button", name="Add a rule").click()
    choose(starters.get_by_role("combobox", name="Effect").last, "Deny")
    choose(starters.get_by_role("combobox", name="Who"), "Alex")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert demo.by("alex").post("/v1/instances", {"definition": "granted", "input": {}}).status in (403, 404)
    assert demo.start({}, "granted", "wei")


def test_a_migration_runs_the_versions_and_step_mapping_that_its_dry_run_tried(visit, demo):
    publish(demo, "moving", step("old"), step("new"), step("newest"))
    request = demo.start({}, "moving", "alex", version="1")
    page = visit("/definitions/moving/migration")
    pick(page, "From", "Version 1")
    pick(page, "To", "Version 2")
    choose(page.get_by_role("combobox", name="old"), "new")
    page.get_by_role("button", name="Try it").click()
    assert [finding["outcome"] for finding in report(page, demo)] == ["migratable"]
    button(page, "Change and try again").click()
    page.get_by_role("button", name="Try it").click()
    assert [finding["outcome"] for finding in report(page, demo)] == ["migratable"]
    assert demo.open_tasks(request) == ["old:sofia"]

    page.reload()
    expect(card(page, "What was tried")).to_contain_text(re.compile(r"From version 1 to version 2\.\s*old → new"))
    button(page, "Migrate").click()
    confirm(page, "Migrate")
    expect(card(page, "Versions and steps")).to_be_visible()
    assert [finding["outcome"] for finding in report(page, demo)] == ["migrated"]
    assert (demo.instance(request)["version"], demo.open_tasks(request)) == ("2", ["new:sofia"])


def test_publishing_from_the_list_shows_each_warning_and_problem_in_full(visit, demo):
    create(demo, "warned", step("Sign-off", "ghost"))
    page = visit("/definitions/warned")
    act(page, "warned", "Publish")
    warning = page.get_by_role("dialog").get_by_role("alert").get_by_role("listitem")
    expect(warning).to_have_text(re.compile("Sign-off.*ghost"))
    assert demo.put("/workflow-definitions/warned", {"definitionJson": step("Sign-off", "phantom")}).data
    button(page, "Publish").click()
    expect(warning).to_have_text(re.compile("Sign-off.*phantom"))
    confirm(page, "Publish")
    assert stored(demo, "warned")["version"] == 1

    create(demo, "blocked", Graph().node("Unstaffed", "approval").line().drawing())
    page.goto("/#/definitions/blocked")
    act(page, "blocked", "Publish")
    expect(page.get_by_role("alert")).to_contain_text("These problems stop publishing")
    button(page, "Open in the designer").click()
    page.wait_for_url(re.compile("/design$"))


def test_a_package_imported_under_another_key_gets_the_name_that_was_typed(visit, demo):
    create(demo, "twin", step("packed"))
    archive = demo.get("/api/workflows/twin/package").content
    assert demo.put("/workflow-definitions/twin", {"definitionJson": step("local")}).data
    page = visit("/definitions/import")
    upload(page, "twin.zip", archive)
    page.get_by_label("Import under another key").check()
    field(page, "New name").fill("Twin for Berlin")
    button(page, "Import").click()
    expect(page.get_by_text("It was imported as twin-2")).to_be_visible()
    assert [stored(demo, key)["name"] for key in ("twin", "twin-2")] == ["twin", "Twin for Berlin"]


def test_insight_colours_the_slow_step_and_a_draft_is_back_tested(visit, demo):
    publish(demo, "measured", Graph().approval("quick", "sofia").approval("slow", "omar").line().drawing())
    request = demo.start({}, "measured", "alex")
    for user, minutes in (("sofia", 1), ("omar", 6)):
        demo.pass_minutes(minutes)
        demo.approve(request, user)
    demo.settle()
    page = visit("/definitions/measured/insight")
    expect(page.locator("[data-cell-id=slow] [data-tone=heat4] .badge")).to_have_text(re.compile(r"^6(\.\d)? min"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert "slow" in download.value.path().read_text()

    assert demo.post("/workflow-definitions/measured/draft").data
    assert demo.put("/workflow-definitions/measured", {"definitionJson": step()}).data
    page = visit("/definitions/measured/backtest")
    page.get_by_role("button", name="Start the back-test").click()
    assert [finding["instance_id"] for finding in report(page, demo)] == [request]


def test_a_category_is_added_and_renamed(visit, demo):
    page = visit("/definitions/library")
    button(card(page, "Categories"), "Add").click()
    field(page, "Key").fill("travel")
    field(page, "Name").fill("Trips")
    confirm(page, "Save")
    button(page, "Edit travel").click()
    field(page, "Name").fill("Travel")
    confirm(page, "Save")
    assert demo.get("/v1/categories/travel").data["title"] == "Travel"


def test_the_list_says_when_it_is_loading_failed_or_empty(visit):
    page = visit("/definitions/import")
    held = []
    page.route("**/workflow-definitions?*", lambda route: held.append(route))
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_role("status", name="Loading")).to_be_visible()
    # The browser's events are handled only during a call to it.
    eventually(lambda: page.title() is not None and held)[0].fulfill(
        status=403, json={"code": 403, "data": None, "message": "Not today"}
    )
    expect(page.get_by_role("alert")).to_contain_text("Not today")
    page.unroute("**/workflow-definitions?*")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("link", name="Purchase")).to_be_visible()
    page.get_by_role("textbox", name="Search", exact=True).fill("no such process")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
