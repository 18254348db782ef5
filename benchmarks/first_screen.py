"""The inbox on a slow phone, with an empty cache. Needs Chromium and the built console."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.figures import Figure, in_turns, timed
from tests.host.processes import served

# Lighthouse's profile for a phone: 1.6 Mbit/s, a round trip of 150 ms, and a processor four times slower.
_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
_SLOWDOWN = 4
_SENT = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


def _load(browser: Browser, url: str, token: str, sizes: list[int]) -> float:
    with browser.new_context(base_url=url, viewport={"width": 390, "height": 844}, locale="en-GB") as window:
        window.request.post("/v1/sessions", headers={"Authorization": f"Bearer {token}"})
        page = window.new_page()
        tools = window.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", _NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
        seconds = timed(
            lambda: (
                page.goto("/#/todo", wait_until="commit"),
                page.wait_for_function("() => document.querySelector('li a.title')"),
            )
        )
        sizes.append(page.evaluate(_SENT))
        return seconds


def measure(directory: Path) -> Iterator[Figure]:
    sizes: list[int] = []
    with served(directory / "data", "--demo") as demo, sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        token = demo.get("/_dev/demo").json["users"][0]["token"]
        (seconds,) = in_turns(lambda: _load(browser, demo.url, token, sizes), rounds=5)
    yield Figure("The inbox on a slow phone, with an empty cache", f"{seconds:.1f} s, {max(sizes) / 1000:.0f} KB")
