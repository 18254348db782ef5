"""Drawing, and what the checks show on the canvas."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from signoff_core.model import exact
from signoff_core.model.drawing import normalise
from tests.browser.designing import Designer, centre, choose, drawing, stored
from tests.support.graphs import Graph

pytestmark = pytest.mark.browser

AMOUNT = {
    "kind": "OBJECT",
    "schema": {
        "type": "object",
        "required": ["amount"],
        "properties": {"amount": {"type": "number", "title": "Amount"}},
    },
}


def one_step():
    return drawing(Graph().approval("check", "sofia").line())


def by_amount(**otherwise):
    graph = Graph().node("size", "condition").approval("cfo", "grace").approval("clerk", "sofia")
    graph.chain("start", "size").edge("size", "cfo", condition="amount > 5000", order=1)
    return drawing(graph.edge("size", "clerk", **otherwise).chain("cfo", "end").chain("clerk", "end"))


def test_a_dragged_out_process_shows_its_deadlock_and_runs_once_mended_and_published(visit, demo):
    page = visit("/definitions", moving=True)
    page.get_by_role("button", name="New process").click()
    page.get_by_label("Name").fill("Drawn by mouse")
    page.get_by_role("button", name="Create").click()
    designer = Designer(page)
    designer.pull(centre(designer.node("Start")), (600, 130))
    designer.pull(centre(designer.node("End")), (600, 800))
    designer.open_edge("Start", "End")
    designer.button("Delete").click()
    designer.drop("Fork or join", "Fork", 600, 240)
    for title, person, x, y in (("Legal", "Omar", 420, 380), ("CFO", "Grace", 880, 500)):
        designer.drop("Approval", title, x, y)
        designer.add_approver(person)
    designer.drop("Condition", "Large?", 720, 370)
    designer.drop("Fork or join", "Join", 600, 700)
    for link in (
        "Start Fork",
        "Fork Legal",
        "Fork Large?",
        "Large? CFO",
        "Large? Join",
        "Legal Join",
        "CFO Join",
        "Join End",
    ):
        designer.connect(*link.split())
    designer.open_edge("Large?", "CFO")
    designer.button("Add a condition").click()
    designer.field("Field").fill("amount")
    choose(designer.field("Comparison"), "above")
    designer.field("Value").press_sequentially("5000.05")

    # The join waits for both of the condition's branches, and only one is ever taken.
    expect(designer.node("Join")).to_contain_text("Deadlock")
    designer.button("Publish").click()
    designer.problems.get_by_role("button", name="Deadlock").first.click()
    expect(designer.problems).to_contain_text("Start → Fork")
    expect(designer.node("Fork").locator("[data-tone=passed]")).to_be_visible()
    expect(designer.node("Join").locator("[data-tone=error]")).to_be_visible()
    assert stored(demo, "drawn-by-mouse")["version"] == 0

    designer.problems.get_by_role("button", name="problem").click()
    designer.drop("Condition", "Merge", 760, 610)
    designer.button("Fit to view").click()
    for source in ("Large?", "CFO"):
        designer.open_edge(source, "Join")
        choose(designer.field(f"From {source} to"), "Merge")
    designer.connect("Merge", "Join")
    # The process has no form, so nothing makes sure that there is an amount.
    expect(designer.problems).to_contain_text("1 warning")
    designer.publish()

    for amount, approvers in (("5000.05", ["omar"]), ("5000.06", ["grace", "omar"])):
        request = demo.start({"amount": Decimal(amount)}, "drawn-by-mouse", "alex")
        assert sorted(task["assignee"] for task in demo.instance(request)["tasks"]) == approvers
        assert demo.approve(request, *approvers)["status"] == "approved"


def test_a_gap_between_conditions_shows_the_input_that_falls_through(visit, demo):
    graph = by_amount(condition="amount < 5000", order=2)
    designer = Designer.on(visit, demo, "gap", graph, options={"input_type": AMOUNT})
    designer.open_problem("An input falls through")
    expect(designer.problems).to_contain_text("Amount = 5000")
    designer.open_edge("size", "clerk")
    choose(designer.field("Comparison"), "at most")
    designer.expect_sound()


def test_a_policy_that_can_be_evaded_plays_the_run_that_evades_it(visit, demo):
    designer = Designer.on(visit, demo, "evaded", by_amount(), options={"input_type": AMOUNT})
    designer.button("Settings").click()
    for name in ("Controls for audit", "Add a policy", "Add a condition"):
        designer.button(name).click()
    choose(designer.field("Field"), "Amount")
    choose(designer.field("Comparison"), "at least")
    designer.field("Value").fill("5000")
    choose(designer.field("A person must approve at"), "cfo")
    expect(designer.problems).to_have_attribute("aria-busy", "false")
    designer.open_problem("Policy can be evaded")
    expect(designer.problems).to_contain_text("Amount = 5000")
    expect(designer.node("clerk").locator("[data-tone=passed]")).to_be_visible()
    designer.save()
    policy = {"name": "Policy 1", "when": "amount >= 5000", "require": ["cfo"]}
    assert stored(demo, "evaded")["options"]["settings"] == {"policies": [policy]}


def test_a_preview_lights_the_route_and_its_people(visit, demo):
    designer = Designer.on(visit, demo, "previewed", by_amount(), options={"input_type": AMOUNT})
    designer.button("Preview").click()
    designer.drawer.get_by_label("Amount").fill("5000.000000000000000001")
    designer.button("Show the route").click()
    expect(designer.node("cfo").locator(".badge")).to_have_text("Grace Okafor")
    expect(designer.node("clerk").locator("[data-tone]")).to_have_count(0)


def test_loading_and_saving_what_x6_writes_loses_nothing(visit, demo, samples):
    graph = exact.loads((samples / "x6-tojson.json").read_bytes())
    designer = Designer.on(visit, demo, "x6", graph)
    expect(designer.canvas.locator(".x6-cell")).to_have_count(len(graph["cells"]))
    designer.save()
    assert stored(demo, "x6")["definitionJson"] == normalise(graph)


def test_moving_a_node_keeps_its_unknown_keys_and_every_digit(visit, demo):
    node = {"id": 7, "shape": "wf-start", "position": {"x": 0, "y": 0}, "angle": 3, "mine": {"a": [None]}}
    node["data"] = {"title": "Kept", "x-rate": Decimal("0.1234567890123456789012345"), "description": None}
    loose = {"id": "loose", "source": 7, "target": {"x": 1, "y": 2}}
    designer = Designer.on(visit, demo, "kept", {"nodes": [node], "edges": [loose]})
    x, y = centre(designer.node("Kept"))
    designer.pull((x, y), (x + 100, y + 50))
    designer.save()
    moved = node | {"position": {"x": 100, "y": 50}}
    assert stored(demo, "kept")["definitionJson"] == {"nodes": [moved], "edges": [loose]}


def test_markup_in_a_graph_stays_text(visit, demo):
    markup = "<img src=x><b>hi</b>"
    graph = one_step()
    graph["nodes"][2] |= {"markup": "<image href='x'/>", "attrs": {"foContent": {"html": markup}}}
    graph["nodes"][2]["data"] = {"title": markup}
    graph["edges"][0]["label"] = markup
    designer = Designer.on(visit, demo, "markup-drawn", graph, name=markup)
    designer.open_problem("Needs setting up")
    expect(designer.canvas.get_by_text(markup, exact=True)).to_have_count(2)
    expect(designer.problems).to_contain_text(markup)
    expect(designer.page.get_by_role("heading", level=1)).to_have_text(markup)
    expect(designer.page.locator("img, image, b")).to_have_count(0)


def test_copying_pasting_deleting_and_undoing_by_keyboard(visit, demo):
    designer = Designer.on(visit, demo, "keys", one_step())
    nodes, edges = designer.canvas.locator(".x6-node"), designer.canvas.locator(".x6-edge")
    designer.node("check").click()
    for keys, counts in (
        ("Control+c", (3, 2)),
        ("Control+v", (4, 2)),
        ("Control+a", (4, 2)),
        ("Delete", (2, 0)),
        ("Control+z", (4, 2)),
        ("Control+z", (3, 2)),
        ("Control+Shift+z", (4, 2)),
    ):
        designer.page.keyboard.press(keys)
        expect(nodes).to_have_count(counts[0])
        expect(edges).to_have_count(counts[1])


def test_the_pointer_moves_and_removes_an_edge_but_draws_no_loop(visit, demo):
    designer = Designer.on(visit, demo, "edges", one_step())
    designer.connect("check", "check", ("right", "top"))
    expect(designer.canvas.locator(".x6-edge")).to_have_count(2)
    designer.open_edge("start", "check")
    designer.pull(
        centre(designer.canvas.locator(".x6-edge-tool-target-arrowhead")),
        centre(designer.node("end").locator("[port=left]")),
    )
    designer.page.mouse.move(*centre(designer.canvas.locator("[data-cell-id=e2] > path").first))
    designer.canvas.locator(".x6-cell-tool-button").click()
    designer.save()
    [edge] = stored(demo, "edges")["definitionJson"]["edges"]
    assert edge["target"] == {"cell": "end", "port": "left"}
