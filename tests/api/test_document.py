"""The OpenAPI document says what the handlers do."""

import json

import pytest
from jsonschema import ValidationError
from moto import mock_aws

from signoff import openapi
from signoff.host.emulator import create_table
from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from tests.api.calls import valid_calls
from tests.api.document import DOCUMENT, OPERATIONS, assert_fits
from tests.api.fixtures import CONFIG, furnish
from tests.support.site import Site


def assert_succeeds(site, name, call):
    answer = call.send(name, site.by(call.user))
    assert answer.status == call.refusal if call.refusal else answer.status < 300, (name, answer.content)
    assert_fits(name, answer)


def test_the_committed_document_is_not_stale():
    assert json.loads(openapi.DOCUMENT.read_bytes()) == DOCUMENT, "run `make openapi`"


def test_every_time_under_v1_is_marked_as_one():
    schemas = DOCUMENT["components"]["schemas"].items()
    times = {(name, key): part for name, schema in schemas for key, part in schema.get("properties", {}).items()}
    assert [place for place, part in times.items() if place[1].endswith("_at") and "date-time" not in str(part)] == []


def test_every_operation_has_a_name_of_its_own_and_a_valid_call(furnished):
    assert len(OPERATIONS) == sum(map(len, DOCUMENT["paths"].values()))
    assert set(furnished.calls) == set(OPERATIONS)


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_valid_call_succeeds_and_its_reply_fits_the_document(furnished, name):
    assert_succeeds(furnished.site, name, furnished.calls[name])


def test_every_call_succeeds_on_dynamodb_and_s3(tmp_path):
    with mock_aws():
        dynamodb, s3 = Service("dynamodb"), Service("s3")
        create_table(dynamodb, "items")
        s3.client.create_bucket(Bucket="blobs")
        site = Site.open(
            tmp_path, CONFIG, table=DynamoTable(dynamodb, "items", lambda _: None), blobs=S3Blobs(s3, "blobs")
        )
        for name, call in valid_calls(furnish(site)).items():
            assert_succeeds(site, name, call)


def test_a_reply_that_does_not_fit_is_noticed(furnished):
    answer = furnished.site.get(f"/v1/instances/{furnished.ids.request}")
    with pytest.raises(ValidationError, match="paused"):
        assert_fits("get_instance", answer._replace(content=answer.content.replace(b'"running"', b'"paused"')))
