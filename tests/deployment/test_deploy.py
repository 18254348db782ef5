"""`signoff deploy`, with a program in the SAM CLI's place that notes what it is asked."""

import json
import subprocess

import botocore.compat
import httpx
import pytest
from botocore.exceptions import ClientError, NoCredentialsError
from typer.testing import CliRunner

from signoff.cli.main import app
from signoff.host import assets
from signoff.host.errors import HostError
from signoff.host.stack import DEPLOY_OPTIONS, deploy, overrides
from signoff.host.template import template
from signoff_core.adapters.aws.service import Service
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
    # A deployment sets both, and this puts them back.
    monkeypatch.setenv("AWS_REGION", "")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    return folder


@pytest.fixture
def sam(tmp_path, monkeypatch):
    """Gives what it has been asked. `sam deploy` exits with $SAM_STATUS."""
    program, asked = tmp_path / ".tools/sam/bin/sam", tmp_path / "asked"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\necho "$LAYER_MACHINE" "$@" >> {asked}\n[ $1 = build ] || exit ${{SAM_STATUS:-0}}\n')
    program.chmod(0o700)
    asked.touch()
    monkeypatch.setattr(assets, "ROOT", tmp_path)
    return lambda: asked.read_text().splitlines()


@pytest.fixture
def aws(console, monkeypatch):
    """Answers each operation with its entry here, which may be an error."""
    replies = {
        "GetCallerIdentity": {"Account": "111122223333", "Arn": "arn:aws:iam::111122223333:user/ana"},
        "DescribeStacks": refusal("ValidationError", f"Stack with id {NAME} does not exist"),
        "DescribeStackEvents": {"StackEvents": []},
    }

    def answer(client, operation, _):
        if isinstance(reply := replies[operation], Exception):
            raise reply
        return reply

    monkeypatch.setattr("botocore.client.BaseClient._make_api_call", answer)
    monkeypatch.setenv("SAM_STATUS", "1")
    return replies


def refusal(code, message):
    return ClientError({"Error": {"Code": code, "Message": message}}, "Operation")


def run_deploy(*flags):
    result = CliRunner().invoke(app, ["deploy", "--stack", NAME, *flags])
    assert result.exit_code == 1, result.output
    return result.output


@pytest.mark.parametrize(
    ("flags", "variables", "region"),
    [
        (["--region", "eu-west-1"], {"AWS_REGION": "ap-east-1"}, "eu-west-1"),
        ([], {"AWS_REGION": "ap-east-1"}, "ap-east-1"),
        ([], {}, "us-east-1"),
    ],
)
def test_the_account_and_region_are_printed_and_used(aws, sam, monkeypatch, flags, variables, region):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert f"account 111122223333, region {region}," in run_deploy(*flags)
    assert f"--region {region} " in sam()[-1]
    assert Service("s3").client.meta.region_name == region


@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        ({"GetCallerIdentity": NoCredentialsError()}, "aws login"),
        ({"GetCallerIdentity": refusal("ExpiredToken", "The token has expired")}, "The token has expired"),
        ({"DescribeStacks": {"Stacks": [{"StackStatus": "ROLLBACK_COMPLETE"}]}}, f"sam delete --stack-name {NAME}"),
    ],
)
def test_nothing_is_built_when_it_could_not_be_deployed(aws, sam, replies, advice):
    aws |= replies
    assert advice in run_deploy()
    assert sam() == []


def test_nothing_is_built_without_a_region(aws, sam, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    assert "--region" in run_deploy()
    assert sam() == []


@pytest.mark.parametrize(("reason", "advised"), [("Must be verified", True), ("Resource creation cancelled", False)])
def test_a_refused_distribution_leads_to_the_parameter_that_does_without(aws, sam, reason, advised):
    failure = {"ResourceType": "AWS::CloudFront::Distribution", "ResourceStatus": "CREATE_FAILED"}
    aws["DescribeStackEvents"] = {"StackEvents": [failure | {"ResourceStatusReason": reason}]}
    assert ("UseCloudFront=false" in run_deploy()) == advised


def test_the_credentials_of_aws_login_can_be_read():
    assert "boto3[crt]" in (assets.ROOT / "pyproject.toml").read_text()
    assert botocore.compat.EC is not None


def test_the_manual_gives_the_sam_command_that_asks_nothing_and_every_parameter():
    manual = (assets.ROOT / "docs/how-to/deploying.md").read_text()
    assert f"sam deploy --stack-name {NAME} --region eu-west-1 {' '.join(DEPLOY_OPTIONS)}" in manual
    assert [name for name in template()["Parameters"] if f"`{name}`" not in manual] == []


@pytest.mark.usefixtures("console")
def test_one_command_builds_deploys_and_uploads_the_console(stack, sam, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", stack.endpoint)

    outputs = deploy(NAME, {"Architecture": "x86_64"}, None, print)

    built, deployed = sam()
    assert built == "x86_64 build"
    assert deployed.startswith(f" deploy --stack-name {NAME} ")
    assert deployed.endswith('--parameter-overrides Architecture="x86_64"')
    for key, kind, cached in [("index.html", "text/html", False), ("assets/main-1a2b.css", "text/css", True)]:
        uploaded = stack.client("s3").head_object(Bucket=outputs["ConsoleBucketName"], Key=key)
        assert (uploaded["ContentType"], "immutable" in uploaded["CacheControl"]) == (kind, cached)
    # The emulated stack has no CloudFront, so its API serves what was uploaded.
    assert outputs["ConsoleUrl"] == outputs["ApiUrl"]
    page = httpx.get(f"{stack.url}/index.html", timeout=90, trust_env=False)
    assert page.text == "<!doctype html>"
    assert f"connect-src 'self' https://{outputs['BucketName']}." in page.headers["content-security-policy"]


def test_the_sam_cli_reads_a_parameter_as_it_was_given():
    parameters = {"OidcIssuers": ISSUERS, "MailFrom": "Our approvals <a@example.com>", "ConsoleUrl": ""}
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
        deploy(NAME, parameters, None, print)


def test_a_missing_console_stops_a_deployment_before_it_begins(console):
    (console / "index.html").unlink()
    with pytest.raises(HostError, match=r"Node\.js"):
        deploy(NAME, {}, None, print)
