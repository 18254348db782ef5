"""The AWS account and region that a command is about to work in."""

import os
from dataclasses import dataclass

import botocore.session
from botocore.exceptions import MissingDependencyException, NoCredentialsError

from signoff.host.errors import HostError
from signoff_core.adapters.aws.errors import AWS_ERRORS
from signoff_core.adapters.aws.service import Service


@dataclass(frozen=True)
class Account:
    id: str
    region: str
    identity: str

    def __str__(self) -> str:
        return f"account {self.id}, region {self.region}, as {self.identity}"


def sign_in(region: str | None) -> Account:
    """Choose the region as the AWS CLI does, for this process and those that it starts, and try the credentials."""
    region = region or os.environ.get("AWS_REGION") or botocore.session.get_session().get_config_variable("region")
    if not region:
        raise HostError("No AWS region is set. Give --region, set AWS_REGION, or put a region in your AWS profile")
    # botocore and the SAM CLI read only AWS_DEFAULT_REGION, also for the clients that refresh credentials.
    os.environ["AWS_REGION"] = os.environ["AWS_DEFAULT_REGION"] = region
    try:
        caller = Service("sts").client.get_caller_identity()
    except NoCredentialsError as error:
        raise HostError("No AWS credentials were found. Run `aws login`, or set AWS_PROFILE") from error
    except MissingDependencyException as error:
        raise HostError(f"These AWS credentials need `pip install 'boto3[crt]'`: {error}") from error
    except AWS_ERRORS as error:
        raise HostError(f"The AWS credentials could not be used in {region}: {error}") from error
    return Account(caller["Account"], region, caller["Arn"])
