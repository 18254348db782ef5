"""`--aws-endpoint`: the table, the bucket and the secret key, in an emulator."""

import secrets
import time

from signoff.host.errors import HostError
from signoff.host.template import template
from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.aws.errors import AWS_ERRORS, error_code
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.adapters.aws.vault import SecretsManagerVault

NAME = "signoff"
"""Of all three. `sam-local.json` gives the functions the same."""

_SHAPE = ("BillingMode", "AttributeDefinitions", "KeySchema", "GlobalSecondaryIndexes")
_ALREADY_THERE = {"ResourceInUseException", "BucketAlreadyOwnedByYou"}


def create_table(dynamodb: Service, name: str) -> None:
    properties = template()["Resources"]["Table"]["Properties"]
    dynamodb.client.create_table(TableName=name, **{key: properties[key] for key in _SHAPE})


def emulated_stores(endpoint: str) -> tuple[DynamoTable, S3Blobs]:
    dynamodb, s3 = Service("dynamodb", endpoint), Service("s3", endpoint)
    for create in (lambda: create_table(dynamodb, NAME), lambda: s3.client.create_bucket(Bucket=NAME)):
        try:
            create()
        except (*AWS_ERRORS, ValueError) as error:
            if error_code(error) not in _ALREADY_THERE:
                raise HostError(f"No emulator of DynamoDB and S3 answers at {endpoint}: {error}") from error
    return DynamoTable(dynamodb, NAME, time.sleep), S3Blobs(s3, NAME)


def emulated_vault(endpoint: str) -> SecretsManagerVault:
    service = Service("secretsmanager", endpoint)
    try:
        service.client.create_secret(Name=NAME, SecretString=secrets.token_hex(32))
    except AWS_ERRORS as error:
        if error_code(error) != "ResourceExistsException":
            raise HostError(f"No emulator of Secrets Manager answers at {endpoint}: {error}") from error
    return SecretsManagerVault(service, NAME)
