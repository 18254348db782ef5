"""Signoff as people install it, run outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from signoff.host.assets import CONSOLE, ROOT
from tests.host.demo import follow_the_printed_commands
from tests.host.processes import served

pytestmark = pytest.mark.artefact

UV = Path(sys.executable).with_name("uv")
PINS = ROOT / "requirements" / "dev.txt"
GIT_URL = f"git+{ROOT.as_uri()}"


def run(*command, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "SIGNOFF_CONSOLE_DIR"} | settings
    finished = subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert finished.returncode == 0, finished.stdout
    return finished.stdout


@pytest.fixture
def python(tmp_path):
    run(UV, "venv", "--python", sys.executable, tmp_path / "environment")
    return tmp_path / "environment" / "bin" / "python"


def demo(python, folder):
    return served(folder / "data", "--demo", program=python.with_name("signoff"), cwd=folder, env={"PATH": os.defpath})


def assert_the_console_loads(site):
    [script] = re.findall(r'<script[^>]* src="\.?(/assets/[^"]+)"', site.get("/").content.decode())
    assert site.get(script).status == 200


def test_a_wheel_runs_the_demo_and_holds_what_deploying_needs(python, tmp_path):
    run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT, SIGNOFF_CONSOLE_DIR=str(CONSOLE))
    [wheel] = tmp_path.glob("*.whl")
    names = {name.removeprefix("signoff/_bundle/") for name in zipfile.ZipFile(wheel).namelist()}
    needed = [*ROOT.glob("statemachines/*"), ROOT / "layers/core/Makefile", ROOT / "functions/Makefile"]
    assert {"layers/core/requirements.txt", *(file.relative_to(ROOT).as_posix() for file in needed)} <= names
    run(UV, "pip", "install", "--python", python, "--constraint", PINS, wheel)
    with demo(python, tmp_path) as site:
        follow_the_printed_commands(site)
        assert_the_console_loads(site)
        assert site.get("/openapi.json").json["paths"]


def test_an_install_from_git_without_node_says_so_and_serves_the_api(python, tmp_path):
    programs = tmp_path / "programs"
    programs.mkdir()
    for name in ("git", "git-upload-pack", "sh", "sed", "basename", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    run(UV, "pip", "install", "--python", python, "--constraint", PINS, "--reinstall", GIT_URL, PATH=str(programs))
    with demo(python, tmp_path) as site:
        follow_the_printed_commands(site)
        assert "Node.js" in site.log.read_text()
        assert b"Node.js" in site.get("/").content
