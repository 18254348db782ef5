"""What the cold start of a start or an approval pays for. Adding to these lists is a decision about speed."""

import json
import subprocess
import sys

import pytest

from signoff.host.assets import ROOT

LIBRARIES = {"aws_lambda_powertools", "botocore", "cachetools", "msgspec", "signoff_core"}
CORE = {
    "adapters",
    "conditions",
    "engine",
    "http",
    "model",
    "ports",
    "process",
    "services",
    "store",
    "telemetry",
    "wire",
    "wiring",
}
SERVICES = {"auth", "common", "definitions", "delegations", "directory", "instances", "resources"}
PROGRAM = """
import json, runpy, sys
import aws_lambda_powertools.metrics, botocore.config, botocore.session
from aws_lambda_powertools import Logger
before = set(sys.modules)
runpy.run_path(sys.argv[1])
import signoff_core.adapters.aws.runtime
print(json.dumps(sorted(sys.modules.keys() - before)))
"""


@pytest.mark.parametrize("function", ["instances", "tasks"])
def test_a_function_imports_only_what_is_listed(function):
    command = [sys.executable, "-c", PROGRAM, f"functions/{function}/app.py"]
    imported = json.loads(subprocess.check_output(command, cwd=ROOT))

    def below(prefix):
        return {name.removeprefix(prefix).partition(".")[0] for name in imported if name.startswith(prefix)}

    assert {name for name in below("") - sys.stdlib_module_names if not name.startswith("_")} <= LIBRARIES
    assert "engine" in below("signoff_core.") <= CORE
    assert below("signoff_core.services.") <= SERVICES
    assert not {"signoff_core.conditions.solver", "signoff_core.services.definitions.publishing"} & set(imported)
