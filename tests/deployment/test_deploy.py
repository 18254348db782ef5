"""`signoff deploy`, with a program in the SAM CLI's place that notes what it is asked."""

import json
import subprocess

import pytest

from signoff.host import assets
from signoff.host.errors import HostError
from signoff.host.stack import deploy, overrides
from tests.deployment.stack import NAME
from tests.host.processes import free_port, tool

ISSUERS = '[{"issuer": "https://id.example.com", "audience": "a b", "namespace": "default"}]'


@pytest.fixture
def console(tmp_path, monkeypatch):
    folder = tmp_path / "console"
    (folder / "assets").mkdir(parents=True)
    (folder / "index.html").write_text("<!doctype html>")
    (folder / "assets" / "main-1a2b.css").write_text("a {}")
    monkeypatch.setenv("SIGNOFF_CONSOLE_DIR", str(folder))
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    return folder


@pytest.mark.usefixtures("console")
def test_one_command_builds_deploys_and_uploads_the_console(stack, tmp_path, monkeypatch):
    sam = tmp_path / ".tools/sam/bin/sam"
    sam.parent.mkdir(parents=True)
    sam.write_text(f'#!/bin/sh\necho "$LAYER_MACHINE" "$@" >> {tmp_path}/asked\n')
    sam.chmod(0o700)
    monkeypatch.setattr(assets, "ROOT", tmp_path)
    monkeypatch.setenv("AWS_ENDPOINT_URL", stack.endpoint)

    outputs = deploy(NAME, {"Architecture": "x86_64"})

    built, deployed = (tmp_path / "asked").read_text().splitlines()
    assert built == "x86_64 build"
    assert deployed.startswith(f" deploy --stack-name {NAME} ")
    assert deployed.endswith('--parameter-overrides Architecture="x86_64"')
    for key, kind, cached in [("index.html", "text/html", False), ("assets/main-1a2b.css", "text/css", True)]:
        uploaded = stack.client("s3").head_object(Bucket=outputs["ConsoleBucketName"], Key=key)
        assert (uploaded["ContentType"], "immutable" in uploaded["CacheControl"]) == (kind, cached)


def test_the_sam_cli_reads_a_parameter_as_it_was_given():
    parameters = {"OidcIssuers": ISSUERS, "SignInOrigins": "https://a.example https://b.example", "MailFrom": ""}
    read = (
        "import json, sys; from samcli.cli.types import CfnParameterOverridesType as T;"
        "print(json.dumps(T().convert(tuple(sys.argv[1:]), None, None)))"
    )
    output = subprocess.check_output([tool("sam", "python"), "-c", read, *overrides(parameters)])
    assert json.loads(output) == parameters


@pytest.mark.parametrize(
    ("parameters", "cause"), [({"MaxVersion": "200"}, "MaxVersion"), ({"Architecture": "arm"}, "arm64")]
)
@pytest.mark.usefixtures("console")
def test_a_wrong_parameter_stops_a_deployment_before_it_begins(parameters, cause):
    with pytest.raises(HostError, match=cause):
        deploy(NAME, parameters)


def test_a_missing_console_stops_a_deployment_before_it_begins(console):
    (console / "index.html").unlink()
    with pytest.raises(HostError, match=r"Node\.js"):
        deploy(NAME, {})
