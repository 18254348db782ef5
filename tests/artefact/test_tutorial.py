"""The tutorial, followed on Signoff as it is installed outside the checkout."""

import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from signoff.host.assets import CONSOLE, ROOT
from tests.artefact.test_installs import GIT_URL, PINS, UV, pytestmark, run  # noqa: F401
from tests.browser import chromium
from tests.browser.designing import Designer, centre
from tests.browser.desk import act, button, confirm, field
from tests.host.processes import eventually, served

TUTORIAL = (ROOT / "docs/tutorial.md").read_text("utf-8")


def as_written(name):
    assert f"**{name}**" in TUTORIAL
    return name


def draw_and_publish(page):
    page.get_by_role("link", name=as_written("Processes")).click()
    button(page, as_written("New process")).click()
    field(page, "Name").fill("Equipment")
    confirm(page, as_written("Create"))
    designer = Designer(page)
    (x, top), (_, bottom) = (centre(designer.node(title)) for title in ("Start", "End"))
    page.mouse.click(x, (top + bottom) / 2)
    page.keyboard.press("Delete")
    designer.drop(as_written("Approval"), "Boss", x, (top + bottom) / 2)
    designer.connect("Start", "Boss")
    designer.connect("Boss", "End")
    designer.node("Boss").click()
    as_written("Add people")
    designer.add_approver("Ada")
    expect(page.get_by_text(as_written("No problems"))).to_be_visible()
    designer.publish()


def from_a_wheel(python, folder):
    run(UV, "build", "--wheel", "--out-dir", folder, ROOT, SIGNOFF_CONSOLE_DIR=str(CONSOLE))
    run(UV, "pip", "install", "--python", python, "--constraint", PINS, *folder.glob("*.whl"))


def from_git_with_pip(python, folder):
    """pip builds the console. uv fetches the dependencies first, since it takes seconds where pip takes a minute."""
    run(UV, "pip", "install", "--python", python, "--constraint", PINS, "--requirement", ROOT / "pyproject.toml")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", "--constraint", PINS, GIT_URL)


@pytest.mark.parametrize("install", [from_a_wheel, from_git_with_pip])
def test_a_newcomer_reaches_an_approved_request(tmp_path, install):
    programs = tmp_path / "environment" / "bin"
    run(UV, "venv", "--python", sys.executable, programs.parent)
    install(programs / "python", tmp_path)
    environment = {"PATH": f"{programs}:{os.defpath}"}
    with (
        served(tmp_path / ".signoff", program=programs / "signoff", cwd=tmp_path, env=environment) as site,
        sync_playwright() as driver,
    ):
        browser = chromium.launch(driver)
        page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-GB", reduced_motion="reduce")
        page.goto(eventually(lambda: re.search(r"http\S+/#/setup\S+", site.log.read_text()))[0])
        field(page, "Your name").fill("Ada")
        field(page, "Email").fill("ada@example.com")
        button(page, as_written("Create my account")).click()
        button(page, as_written("Add a person")).click()
        field(page, "ID").fill("ben")
        field(page, "Name").fill("Ben")
        confirm(page, "Save")
        draw_and_publish(page)

        script = "\n".join(re.findall(r"^\$ (export .*|signoff start .*)", TUTORIAL, re.MULTILINE))
        command = ["bash", "-ec", script.replace("http://127.0.0.1:8080", site.url)]
        assert "EQU-" in subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        page.goto(f"{site.url}/#/todo")
        page.get_by_role("link", name="A second monitor").click()
        act(page, as_written("Approve"))
        assert [each["status"] for each in site.items("/v1/instances")] == ["approved"]
