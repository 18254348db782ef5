"""The designer, as a person works it."""

import re

from playwright.sync_api import expect


def create(demo, code, graph, **fields):
    body = {"name": code, "code": code, "definitionJson": graph, **fields}
    return demo.by("lina").post("/workflow-definitions", body).data


def drawing(graph):
    """With no positions, as a program would write it, and each node titled by its id."""
    nodes = [{"id": n["id"], "shape": n["shape"], "data": {"title": n["id"], **n["data"]}} for n in graph.nodes]
    return {"nodes": nodes, "edges": graph.edges}


def stored_data(demo, code):
    """The `data` of each node and edge, by id."""
    graph = stored(demo, code)["definitionJson"]
    return {cell["id"]: cell.get("data") for cell in graph["nodes"] + graph["edges"]}


def stored(demo, code):
    return demo.get(f"/workflow-definitions/{code}").data


def choose(box, option):
    """Pick from a select. Its own input lies under the text that it shows."""
    box.locator("xpath=ancestor::*[contains(@class, 'ant-select-selector')]").click()
    menu = box.page.locator(".ant-select-dropdown").filter(
        has=box.page.locator(f"#{box.get_attribute('aria-controls')}")
    )
    options = menu.locator(".ant-select-item-option")
    wanted = options.filter(has_text=re.compile(rf"^\s*{re.escape(option)}"))
    expect(options.first).to_be_attached()
    # A long list draws only its first entries, and other tests add people to it.
    if not wanted.count() and box.is_editable():
        box.fill(option.split()[0])
    wanted.first.click()
    box.blur()
    expect(menu).to_be_hidden()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Designer:
    def __init__(self, page):
        self.page = page
        self.canvas = page.get_by_role("application")
        self.drawer = page.get_by_role("complementary")
        self.problems = page.get_by_role("region", name="Problems")
        expect(self.canvas).to_be_visible()

    @classmethod
    def on(cls, visit, demo, code, graph, *, phone=False, **fields):
        create(demo, code, graph, **fields)
        return cls(visit(f"/definitions/{code}/design", phone=phone))

    def node(self, title):
        return self.canvas.locator(".x6-node").filter(has=self.page.locator(".title").get_by_text(title, exact=True))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.drawer.get_by_label(label, exact=True).and_(self.drawer.locator("input, textarea"))

    def pull(self, start, end, meanwhile=None):
        """Drag from one place to another. `meanwhile` is called just before letting go."""
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(start[0] + 8, start[1] + 8)
        self.page.mouse.move(*end, steps=4)
        if meanwhile:
            meanwhile()
        self.page.mouse.up()

    def drop(self, shape, title, x, y):
        """Drag a shape from the stencil to a place in the window, and name it."""
        self.pull(centre(self.page.get_by_role("group", name="Steps").get_by_role("button", name=shape)), (x, y))
        self.node(shape).click()
        self.field("Title").fill(title)

    def connect(self, source, target, ports=("bottom", "top")):
        ends = (self.node(title).locator(f"[port={port}]") for title, port in zip((source, target), ports, strict=True))
        self.pull(*map(centre, ends))

    def add_approver(self, name):
        self.button("Add people").click()
        choose(self.field("Who").last, name)

    def open_edge(self, source, target):
        self.node(source).click()
        self.drawer.get_by_role("button", name=f"→ {target}").click()

    def open_problem(self, headline):
        self.problems.get_by_role("button", name=re.compile(r"\d+ (problem|warning)")).click()
        self.problems.get_by_role("button", name=headline).click()

    def expect_sound(self):
        expect(self.problems).to_have_attribute("aria-busy", "false")
        expect(self.problems).to_contain_text("No problems")

    def save(self):
        with self.page.expect_response(lambda reply: reply.request.method == "PUT") as saved:
            self.button("Save").click()
        assert saved.value.ok, saved.value.text()
        # The browser has the reply a moment before the page has taken it in.
        expect(self.page.locator("header .ant-btn-loading")).to_have_count(0)

    def publish(self):
        self.button("Publish").click()
        self.page.get_by_role("dialog").get_by_role("button", name="Publish").click()
        expect(self.page.get_by_text(re.compile(r"Version \d+ is published"))).to_be_visible()
