"""The stack of `template.yaml`, created on ministack from what `sam build` made."""

import io
import json
import os
import zipfile
from contextlib import contextmanager

import boto3
import yaml

from signoff.host import template
from tests.host.processes import RemoteSite, eventually, free_port, running, signoff, tool, wait_for_port

NAME = "signoff"
_CODE_BUCKET = "code"
_LOCAL_PATHS = ("CodeUri", "ContentUri", "DefinitionUri")


@contextmanager
def emulator(folder):
    """Gives its address. Without these settings it would listen on every interface and look for Docker."""
    port, log = free_port(), folder / "ministack.log"
    url = f"http://127.0.0.1:{port}"
    settings = {
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "DOCKER_HOST": f"unix://{folder}/no-docker",
        "AWS_ENDPOINT_URL": url,
        "TMPDIR": str(folder),
    }
    with running([tool("ministack", "ministack")], log, env=os.environ | settings, cwd=folder) as process:
        wait_for_port(port, process, log)
        yield url


class Stack:
    def __init__(self, endpoint, build):
        self.endpoint = endpoint
        cloudformation = self.client("cloudformation")
        self.client("s3").create_bucket(Bucket=_CODE_BUCKET)
        cloudformation.create_stack(
            StackName=NAME,
            TemplateBody=json.dumps(self._packaged(build), separators=(",", ":")),
            Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
            Parameters=[
                {"ParameterKey": "AllowPrivateWebhooks", "ParameterValue": "true"},
                {"ParameterKey": "RetentionDays", "ParameterValue": "0"},
                {"ParameterKey": "UseCloudFront", "ParameterValue": "false"},
            ],
        )

        def finished():
            [described] = cloudformation.describe_stacks(StackName=NAME)["Stacks"]
            return not described["StackStatus"].endswith("IN_PROGRESS") and described

        described = eventually(finished, 120)
        assert described["StackStatus"] == "CREATE_COMPLETE", described.get("StackStatusReason")
        self.outputs = {output["OutputKey"]: output["OutputValue"] for output in described["Outputs"]}
        resources = cloudformation.describe_stack_resources(StackName=NAME)["StackResources"]
        self.ids = {resource["LogicalResourceId"]: resource["PhysicalResourceId"] for resource in resources}
        self._add_routes()
        self.url = f"{endpoint}/_aws/execute-api/{self.ids['Api']}/$default"

    def client(self, service):
        return boto3.client(service, endpoint_url=self.endpoint)

    def site(self, namespace):
        made = signoff(
            "bootstrap", "--stack", NAME, "--namespace", namespace, "--workflow-access", AWS_ENDPOINT_URL=self.endpoint
        )
        assert made.returncode == 0, made.stderr
        return RemoteSite(self.url, made.stdout.strip())

    def _packaged(self, build):
        """What `sam package` does: upload each local path, and name it by its place in S3."""
        document = yaml.safe_load((build / "template.yaml").read_text())
        for name, resource in document["Resources"].items():
            properties = resource.get("Properties", {})
            for key in properties.keys() & _LOCAL_PATHS:
                path = build / properties[key]
                body = _zipped(path) if path.is_dir() else path.read_bytes()
                self.client("s3").put_object(Bucket=_CODE_BUCKET, Key=name, Body=body)
                properties[key] = f"s3://{_CODE_BUCKET}/{name}"
        # CloudFormation turns a parameter's text into the number that a property needs, and the emulator does not.
        for resource in document["Resources"].values():
            if scaling := resource.get("Properties", {}).get("ScalingConfig"):
                scaling["MaximumConcurrency"] = document["Parameters"][scaling["MaximumConcurrency"]["Ref"]]["Default"]
        return document

    def _add_routes(self):
        """The emulator does not read them from the OpenAPI body that SAM generates."""
        gateway, functions, api = self.client("apigatewayv2"), self.client("lambda"), self.ids["Api"]
        for route in template.routes():
            function = functions.get_function_configuration(FunctionName=self.ids[template.functions()[route.function]])
            integration = gateway.create_integration(
                ApiId=api,
                IntegrationType="AWS_PROXY",
                IntegrationUri=function["FunctionArn"],
                PayloadFormatVersion="2.0",
            )
            gateway.create_route(ApiId=api, RouteKey=route.key, Target=f"integrations/{integration['IntegrationId']}")


def _zipped(folder):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder))
    return content.getvalue()
