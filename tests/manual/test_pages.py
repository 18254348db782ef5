"""The manual's commands are run as a reader would run them, against the demo."""

import os
import re
import shutil
import subprocess

import pytest

from signoff.host.assets import ROOT
from tests.convert.models import bpmn, chain, task
from tests.host.processes import SIGNOFF, served

pytestmark = pytest.mark.slow

PAGES = {
    str(page.relative_to(ROOT)): page.read_text("utf-8") for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"))
}

# Commands that need an account or Docker, that never end, or that are this test run itself.
NOT_RUN = re.compile(r"^make |signoff (serve|deploy)|--stack|sam-local|pytest|python -m ", re.MULTILINE)

FILES = {
    "taxi.pdf": "%PDF-1.4",
    "people.csv": "id,name,department\nzoe,Zoe,lab\n",
    "departments.csv": "id,name,parent,leaders\nlab,Lab,,zoe\n",
    "leave.bpmn": bpmn(task("ask", 'f:assignee="lina"'), chain("start", "ask", "end")),
    "definitions.csv": "Id,Name,Code,Status,Version\nd,Old,old,1,1\n",
    "nodes.csv": "Id,DefinitionId,NodeType\ns,d,0\ne,d,1\n",
    "edges.csv": "Id,DefinitionId,SourceNodeId,TargetNodeId\nx,d,s,e\n",
}


def commands_of(text):
    return [block for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL) if not NOT_RUN.search(block)]


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    data = tmp_path_factory.mktemp("manual") / "data"
    with served(data, "--demo"):
        return data


@pytest.mark.parametrize("page", [page for page, text in sorted(PAGES.items()) if commands_of(text)])
def test_the_commands_of_a_page_succeed(page, seeded, tmp_path):
    (tmp_path / "export").mkdir()
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    for name in ("definitions.csv", "nodes.csv", "edges.csv"):
        shutil.copy(tmp_path / name, tmp_path / "export")
    if "signoff apply" not in PAGES[page]:
        shutil.copytree(seeded, tmp_path / ".signoff")
    with served(tmp_path / ".signoff", "--test-clock") as site:
        script = "\n".join(commands_of(PAGES[page]))
        stand_ins = {
            "http://127.0.0.1:8080": site.url,
            "/var/lib/signoff": ".signoff",
            "/backups/": "",
            "FINGERPRINT": site.items("/v1/evidence-keys")[0]["fingerprint"],
            "curl ": "curl --fail-with-body --noproxy '*' ",
        }
        for written, meant in stand_ins.items():
            script = script.replace(written, meant)
        # A comment that starts with a problem's code marks a command that is meant to report it.
        script = re.sub(r"^(.*\S) +# ([A-Z]+_[A-Z]+).*", r"{ \1 || true; } | grep \2", script, flags=re.MULTILINE)
        # So does an echo that is only reached if the command fails.
        script = re.sub(r"^(.*) \|\| echo .*", r"if \1; then exit 1; fi", script, flags=re.MULTILINE)
        environment = {"PATH": f"{SIGNOFF.parent}:{os.defpath}", "SIGNOFF_URL": site.url, "SIGNOFF_TOKEN": site.token}
        command = ["bash", "-exuo", "pipefail", "-c", script]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, input="", capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-1500:] + ran.stderr[-1500:]


@pytest.mark.parametrize("page", sorted(PAGES))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], anchor
