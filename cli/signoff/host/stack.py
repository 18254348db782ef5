"""Builds and deploys the AWS stack with the SAM CLI, and finds its resources afterwards."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import signoff_core
from signoff.host import assets, console
from signoff.host.account import Account, sign_in
from signoff.host.data_directory import DEFAULT_NAMESPACE
from signoff.host.errors import HostError
from signoff.host.template import template
from signoff_core.adapters.aws.errors import AWS_ERRORS, error_code
from signoff_core.adapters.aws.runtime import aws_runtime
from signoff_core.adapters.aws.service import Service
from signoff_core.http.console import INDEX, cache_control, content_type
from signoff_core.model.people import Permission
from signoff_core.ports.runtime import Runtime
from signoff_core.services.auth import namespaces
from signoff_core.services.sessions import first_run

DEPLOY_OPTIONS = ("--capabilities", "CAPABILITY_IAM", "--resolve-s3", "--no-fail-on-empty-changeset")

_WITHOUT_CLOUDFRONT = (
    "CloudFront was refused, as it is in some new accounts until AWS Support has verified them. "
    "To do without it, deploy with --parameter UseCloudFront=false"
)
_SOURCES = ("template.yaml", "functions", "statemachines", "layers")
_MACHINES = {"arm64": "aarch64", "x86_64": "x86_64"}


def outputs(stack: str) -> dict[str, str]:
    described = _described(stack)
    found = {output["OutputKey"]: output["OutputValue"] for output in described.get("Outputs", [])}
    if "TableName" not in found:
        raise HostError(f"{stack} is not a finished Signoff stack: it is {described['StackStatus']} and names no table")
    return found


def stack_runtime(stack: str, region: str | None) -> Runtime:
    sign_in(region)
    return _runtime(outputs(stack))


def bootstrap(stack: str, region: str | None, namespace: str, permissions: Sequence[Permission]) -> str:
    sign_in(region)
    found = outputs(stack)
    return namespaces.bootstrap(_runtime(found), namespace, permissions, found.get("MailSignIn") == "true")


def setup_link(found: Mapping[str, str]) -> str | None:
    """Given a stack's outputs, create its first namespace if need be. Return the first-run link if one is due."""
    runtime = _runtime(found)
    if not namespaces.find(runtime, DEFAULT_NAMESPACE) and any(namespaces.every(runtime)):
        return None
    session = namespaces.ensure(runtime, DEFAULT_NAMESPACE, found["MailSignIn"] == "true")
    return first_run.link(session, found["ConsoleUrl"])


def _runtime(found: Mapping[str, str]) -> Runtime:
    names = {"SIGNOFF_TABLE": "TableName", "SIGNOFF_BUCKET": "BucketName", "SIGNOFF_SECRET_KEY_ID": "SecretKeyArn"}
    return aws_runtime({variable: found.get(output, "") for variable, output in names.items()})


def deploy(
    stack: str, parameters: Mapping[str, str], region: str | None, announce: Callable[[Account], None]
) -> dict[str, str]:
    """Gives the stack's outputs. On an update, a parameter that is left out keeps its value."""
    if unknown := parameters.keys() - template()["Parameters"].keys():
        raise HostError(f"There is no parameter {min(unknown)}. There are: {', '.join(template()['Parameters'])}")
    if not (console.console_folder() / INDEX).exists():
        raise HostError(console.NOT_BUILT)
    # Always stated, so that the functions can never differ from what the layer was built for.
    stated = {"Architecture": "arm64", **parameters}
    if stated["Architecture"] not in _MACHINES:
        raise HostError(f"Architecture is {' or '.join(_MACHINES)}")
    account = sign_in(region)
    announce(account)
    _require_deployable(stack, account)
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), {"LAYER_MACHINE": _MACHINES[stated["Architecture"]]})
        options = ["--stack-name", stack, "--region", account.region, *DEPLOY_OPTIONS]
        try:
            _sam(["deploy", *options, "--parameter-overrides", *overrides(stated)], Path(scratch), {})
        except HostError as error:
            if _cloudfront_was_refused(stack):
                raise HostError(f"{error}. {_WITHOUT_CLOUDFRONT}") from error
            raise
    found = outputs(stack)
    upload_console(console.console_folder(), found["ConsoleBucketName"])
    return found


def _described(stack: str) -> dict[str, Any]:
    described: dict[str, Any] = Service("cloudformation").client.describe_stacks(StackName=stack)["Stacks"][0]
    return described


def _require_deployable(stack: str, account: Account) -> None:
    try:
        status = _described(stack)["StackStatus"]
    except AWS_ERRORS as error:
        if error_code(error) == "ValidationError" and "does not exist" in str(error):
            return
        raise
    if status in {"ROLLBACK_COMPLETE", "ROLLBACK_FAILED"}:
        raise HostError(
            f"The stack {stack} failed when it was created, and CloudFormation cannot update it. Remove it with "
            f"`sam delete --stack-name {stack} --region {account.region}`, then deploy again"
        )


def _cloudfront_was_refused(stack: str) -> bool:
    """Looks at the latest operation, newest event first. Resources cancelled by another's failure do not count."""
    pages = Service("cloudformation").client.get_paginator("describe_stack_events").paginate(StackName=stack)
    with suppress(*AWS_ERRORS):
        for event in pages.search("StackEvents"):
            reason = event.get("ResourceStatusReason", "")
            if reason == "User Initiated":
                break
            failed = event["ResourceStatus"] == "CREATE_FAILED" and "cancelled" not in reason
            if failed and event["ResourceType"].startswith("AWS::CloudFront::"):
                return True
    return False


def overrides(parameters: Mapping[str, str]) -> list[str]:
    """In the SAM CLI's quoting, which keeps the spaces and quotes of a JSON value."""
    escaped = {name: value.replace('"', '\\"') for name, value in parameters.items()}
    return [f'{name}="{value}"' for name, value in escaped.items()]


def build(scratch: Path, variables: Mapping[str, str]) -> Path:
    """Lay the project out as a checkout has it, which an installed wheel does not, and give the build's folder."""
    for source in (assets.ROOT / name for name in _SOURCES):
        if source.is_dir():
            shutil.copytree(source, scratch / source.name)
        elif source.exists():
            shutil.copy(source, scratch)
    shutil.copytree(signoff_core.__path__[0], scratch / "layers/core/signoff_core", dirs_exist_ok=True)
    _sam(["build"], scratch, variables)
    return scratch / ".aws-sam" / "build"


def upload_console(folder: Path, bucket: str) -> None:
    """The page goes last and old assets stay, so neither a new visitor nor an open tab meets a missing file."""
    s3 = Service("s3").client
    for name, file in sorted(console.built_files(folder).items(), key=lambda entry: entry[0] == INDEX):
        headers = {"ContentType": content_type(name), "CacheControl": cache_control(name)}
        s3.put_object(Bucket=bucket, Key=name, Body=file.read_bytes(), **headers)


def _sam(arguments: Sequence[str], folder: Path, variables: Mapping[str, str]) -> None:
    sam = shutil.which("sam", path=os.pathsep.join([str(assets.ROOT / ".tools/sam/bin"), *os.get_exec_path()]))
    if sam is None:
        raise HostError("Deploying needs the AWS SAM CLI. Install it with `pipx install aws-sam-cli`")
    if subprocess.run([sam, *arguments], cwd=folder, env={**os.environ, **variables}, stdout=sys.__stderr__).returncode:
        raise HostError(f"`sam {arguments[0]}` failed. Its output is above")
