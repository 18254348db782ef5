"""Each fixture runs a test twice: on the embedded adapter, and on the AWS one against moto."""

import pytest
from moto import mock_aws

from signoff.host.emulator import create_table
from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.adapters.clock import wall_clock
from signoff_core.adapters.embedded.blobs import FileBlobs
from signoff_core.adapters.embedded.table import SqliteTable


@pytest.fixture
def aws():
    with mock_aws():
        yield Service


@pytest.fixture(params=["sqlite", "dynamodb"])
def table(request, tmp_path):
    if request.param == "sqlite":
        table = SqliteTable(tmp_path / "items.db")
        yield table
        table.close()
    else:
        dynamodb = request.getfixturevalue("aws")("dynamodb")
        create_table(dynamodb, "items")
        yield DynamoTable(dynamodb, "items", lambda _: None)


@pytest.fixture(params=["files", "s3"])
def blobs(request, tmp_path):
    if request.param == "files":
        return FileBlobs(tmp_path, "http://127.0.0.1", wall_clock)
    s3 = request.getfixturevalue("aws")("s3")
    s3.client.create_bucket(Bucket="blobs")
    return S3Blobs(s3, "blobs")
