"""Dragging a node in the designer, with the whole graph in view. Needs Chromium and the built console."""

import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure, ms
from tests.browser.designing import centre, create
from tests.host.processes import served
from tests.support.graphs import Graph

FRAME = 1 / 60
ROWS = 14
# One pointer move in each frame, sent from inside the page so that the driver's round trips are not counted.
DRAG = """async ([x, y]) => {
  const frames = []
  for (let step = 0; step < 240; step++) {
    frames.push(await new Promise(requestAnimationFrame))
    const at = { clientX: x + 150 * Math.sin(step / 10), clientY: y + 100 * Math.sin(step / 7), bubbles: true }
    document.body.dispatchEvent(new MouseEvent('mousemove', at))
  }
  return frames
}"""


def graph_of(size: int) -> Graph:
    """Columns of approvals between a fork and a join."""
    graph = Graph().parallel("fork", "join").edge("start", "fork").edge("join", "end")
    for node, y in zip(graph.nodes, (0, 1800, 100, 1700), strict=True):
        node["y"] = y
    for column in range((size - len(graph.nodes)) // ROWS):
        branch = [f"{column}.{row}" for row in range(ROWS)]
        for row, node_id in enumerate(branch):
            graph.approval(node_id, "sofia").nodes[-1].update(x=220 * column, y=100 * (row + 2))
        graph.chain("fork", *branch, "join")
    return graph


def drag(page: Page) -> tuple[float, float]:
    """The median time between frames, and the main thread's processor time for each."""
    page.get_by_text("No problems").wait_for()
    page.get_by_role("button", name="Fit to view").click()
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        return float(
            next(m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")
        )

    x, y = centre(page.locator('[data-cell-id="0.7"]'))
    page.mouse.move(x, y)
    page.mouse.down()
    before = busy()
    frames = page.evaluate(DRAG, [x, y])
    spent = busy() - before
    page.mouse.up()
    page.get_by_text("Unsaved changes").wait_for()
    return median(later - earlier for earlier, later in pairwise(frames)) / 1000, spent / len(frames)


def measure(directory: Path) -> Iterator[Figure]:
    with served(directory / "data", "--demo") as demo, sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-GB")
        create(demo, "large", graph_of(200).drawing())
        page.goto(f"{demo.url}/#/definitions/large/design")
        between, work = drag(page)
    yield Figure("Dragging among 200 nodes: main-thread time in a frame", ms(work), budget=ms(FRAME), met=work < FRAME)
    yield Figure("Dragging among 200 nodes: median time between frames", ms(between))
