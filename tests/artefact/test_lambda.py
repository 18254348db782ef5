"""The output of `sam build`, loaded as Lambda loads it: what `make sam-local` does, without the containers."""

import ast
import json
import os
import platform
import re
import subprocess
from contextlib import contextmanager
from decimal import Decimal

import httpx
import pytest

from signoff.host import template
from signoff.host.assets import ROOT
from signoff.host.gateway import http_event, http_reply
from tests.host.processes import eventually, free_port, running, served, tool, wait_for_port
from tests.support.graphs import Graph

pytestmark = pytest.mark.artefact

TRIGGER_REPLIES = {
    "relay": {"batchItemFailures": []},
    "step": {"batchItemFailures": []},
    "sweep": {"redriven": 0},
    "jobs": {"done": True},
}


@pytest.fixture(scope="module")
def host(ministack, tmp_path_factory):
    with served(tmp_path_factory.mktemp("emulated") / "data", "--aws-endpoint", ministack) as site:
        yield site.hire()


@pytest.fixture
def function(lambda_build, ministack, tmp_path):
    @contextmanager
    def under_the_emulator(name):
        machine = "x86_64" if platform.machine() == "x86_64" else "arm64"
        [emulator] = ROOT.glob(f".tools/sam/lib/*/site-packages/samcli/local/rapid/aws-lambda-rie-{machine}")
        port, log = free_port(), tmp_path / f"{name}.log"
        # With either address left out it would listen on every interface.
        addresses = ["--runtime-interface-emulator-address", f"127.0.0.1:{port}"]
        addresses += ["--runtime-api-address", f"127.0.0.1:{free_port()}"]
        settings = json.loads((ROOT / "sam-local.json").read_text())["Parameters"]
        settings |= {"SIGNOFF_AWS_ENDPOINT": ministack, "PYTHONPATH": str(lambda_build / "CoreLayer" / "python")}
        command = [emulator, *addresses, tool("lambda", "python"), "-m", "awslambdaric", "app.handler"]
        with running(command, log, env=os.environ | settings, cwd=lambda_build / template.functions()[name]) as process:
            wait_for_port(port, process, log)
            url = f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations"
            yield lambda event: httpx.post(url, json=event, timeout=60, trust_env=False).json()

    return under_the_emulator


@pytest.mark.parametrize("name", template.functions())
def test_each_function_answers_its_sample_event(host, function, name):
    event = json.loads((ROOT / "events" / f"{name}.json").read_text().replace("PASTE_A_TOKEN", host.token))
    with function(name) as invoke:
        reply = invoke(event)
    if name in TRIGGER_REPLIES:
        assert reply == TRIGGER_REPLIES[name]
    else:
        assert reply.get("statusCode") in {200, 201}, reply


def test_the_host_fires_a_timer_that_a_function_in_another_process_wrote(host, function):
    host.publish(Graph().node("wait", "timer", delayMinutes=Decimal("0.02")).line())
    headers = {"authorization": f"Bearer {host.token}", "idempotency-key": "1", "content-type": "application/json"}
    name, event = http_event("POST", "/v1/instances", headers, b'{"definition": "flow", "input": {}}', 0)
    with function(name) as invoke:
        started = json.loads(http_reply(invoke(event)).body)["data"]["instance"]
    assert started["status"] == "running"
    assert eventually(lambda: host.instance(started["id"])["status"] == "approved")


def test_the_layer_holds_all_that_the_functions_import_even_lazily(lambda_build):
    sources = [*lambda_build.glob("*Function/*.py"), *lambda_build.glob("CoreLayer/python/signoff_core/**/*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {"jsonschema", "lark", "jwt"} <= modules
    services = re.findall(
        r'service\("(\w+)"\)', (ROOT / "layers/core/signoff_core/adapters/aws/runtime.py").read_text()
    )
    assert "dynamodb" in services
    clients = f"[signoff_core.adapters.aws.service.Service(name).client for name in {services}]"
    command = [tool("lambda", "python"), "-c", f"import {', '.join(sorted(modules))}; {clients}"]
    imported = subprocess.run(command, cwd=lambda_build / "CoreLayer" / "python", capture_output=True, text=True)
    assert imported.returncode == 0, imported.stderr
