"""The canvas does what it looks like, by mouse, finger and keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.designing import Designer, centre, create, drawing, stored
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser


def start_to_end():
    graph = drawing(Graph().line())
    for node, y in zip(graph["nodes"], (0, 400), strict=True):
        node.update(x=0, y=y)
    return graph


def saved_links(designer, demo, code):
    designer.save()
    graph = stored(demo, code)["definitionJson"]
    titles = {node["id"]: node["data"]["title"] for node in graph["nodes"]}
    ends = ([edge[side] for side in ("source", "target")] for edge in graph["edges"])
    return {" ".join(titles[end["cell"] if isinstance(end, dict) else end] for end in pair) for pair in ends}


def middle_of_the_line(designer):
    (x, top), (_, bottom) = centre(designer.node("start")), centre(designer.node("end"))
    return x, (top + bottom) / 2


def test_a_first_approval_goes_into_the_line(visit, demo):
    designer = Designer.on(visit, demo, "clicked", start_to_end())
    designer.button("Approval").click()
    assert saved_links(designer, demo, "clicked") == {"start Approval", "Approval end"}


def test_a_step_that_is_dropped_on_a_line_goes_into_it(visit, demo):
    designer = Designer.on(visit, demo, "dropped", start_to_end())
    designer.drop("Approval", "Check", *middle_of_the_line(designer))
    assert saved_links(designer, demo, "dropped") == {"start Check", "Check end"}


def test_a_loose_step_that_is_moved_onto_a_line_goes_into_it(visit, demo):
    designer = Designer.on(visit, demo, "moved-in", start_to_end())
    x, y = middle_of_the_line(designer)
    designer.drop("Approval", "Check", x - 300, y)
    assert saved_links(designer, demo, "moved-in") == {"start end"}
    designer.pull(centre(designer.node("Check")), middle_of_the_line(designer))
    assert saved_links(designer, demo, "moved-in") == {"start Check", "Check end"}


def hold_the_next_check(page, act):
    """Do something that sets off a check, and return a function that lets its result reach the page."""
    held = []
    page.route("**/v1/validate", lambda call: held.append(call))
    with page.expect_request("**/v1/validate"):
        act()

    def release():
        page.unroute("**/v1/validate")
        expect(page.get_by_role("region", name="Problems")).to_have_attribute("aria-busy", "false")

    return release


def test_a_check_that_ends_during_a_drag_does_not_put_the_step_back(visit, demo):
    designer = Designer.on(visit, demo, "checked-in-hand", start_to_end())
    x, y = middle_of_the_line(designer)
    stencil = designer.page.get_by_role("group", name="Steps").get_by_role("button", name="Approval")
    expect(designer.problems).to_have_attribute("aria-busy", "false")
    release = hold_the_next_check(designer.page, lambda: designer.pull(centre(stencil), (x - 300, y)))
    designer.pull(centre(designer.node("Approval")), middle_of_the_line(designer), meanwhile=release)
    assert saved_links(designer, demo, "checked-in-hand") == {"start Approval", "Approval end"}


def test_a_check_that_ends_during_a_drag_does_not_put_the_end_of_a_line_back(visit, demo):
    graph = drawing(Graph().approval("check", "sofia").line())
    graph["edges"][0]["data"] = {"condition": "amount >"}
    create(demo, "line-in-hand", graph)
    page = visit("/definitions")
    release = hold_the_next_check(page, lambda: page.goto("/#/definitions/line-in-hand/design"))
    designer = Designer(page)
    designer.open_edge("start", "check")
    arrowhead = centre(designer.canvas.locator(".x6-edge-tool-target-arrowhead"))
    designer.pull(arrowhead, centre(designer.node("end").locator("[port=left]")), meanwhile=release)
    assert saved_links(designer, demo, "line-in-hand") == {"start end", "check end"}


def test_a_tap_on_a_step_does_not_press_what_opens_under_the_finger(visit, demo):
    graph = drawing(Graph().approval("check", "sofia").line())
    designer = Designer.on(visit, demo, "tapped", graph, phone=True)
    designer.node("check").tap()
    x, y = centre(designer.button("Delete"))
    designer.button("Close").tap()
    designer.pull(centre(designer.node("check")), (x - 50, y))
    designer.page.touchscreen.tap(x, y)
    expect(designer.field("Title")).to_have_value("check")
    designer.save()
    assert len(stored(demo, "tapped")["definitionJson"]["nodes"]) == 3


def test_the_keyboard_selects_a_step_and_opens_its_settings(visit, demo):
    graph = drawing(Graph().approval("check", "sofia", timeoutMinutes=2880).line())
    designer = Designer.on(visit, demo, "tabbed", graph)
    expect(designer.node("check")).to_contain_text("Time limit: 2 days")
    keys = designer.page.keyboard
    designer.canvas.focus()
    for _ in graph["nodes"]:
        keys.press("Tab")
    expect(designer.canvas.locator(".x6-node-selected")).to_contain_text("check")
    keys.press("Enter")
    expect(designer.field("Title")).to_have_value("check")
    keys.press("Tab")
    expect(designer.field("Title")).to_be_focused()
    designer.button("Close").press("Enter")
    keys.press("Delete")
    expect(designer.node("check")).to_have_count(0)


@pytest.mark.parametrize("phone", [False, True])
def test_the_problems_list_leaves_the_step_that_it_explains_in_view(visit, demo, phone):
    graph = drawing(Graph().approval("a", "sofia").approval("b", "omar").node("last", "approval").line())
    for node, (x, y) in zip(graph["nodes"], ((900, 0), (900, 600), (900, 200), (900, 400), (0, 600)), strict=True):
        node.update(x=x, y=y)
    designer = Designer.on(visit, demo, f"uncovered-{phone}", graph, phone=phone)
    designer.open_problem("Needs setting up")
    designer.node("last").click(trial=True)
    step, problems = designer.node("last").bounding_box(), designer.problems.bounding_box()
    assert designer.canvas.bounding_box()["y"] <= step["y"] <= problems["y"] - step["height"]
