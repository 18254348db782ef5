"""The OpenAPI document of today's handlers, and whether a reply fits it."""

import json
from functools import cache
from typing import NamedTuple

from jsonschema import Draft202012Validator

from signoff.openapi import generate

DOCUMENT = json.loads(generate())
JSON = "application/json"


class Operation(NamedTuple):
    method: str
    path: str
    described: dict

    @property
    def public(self):
        return self.described.get("security") == []


OPERATIONS = {
    described["operationId"]: Operation(method.upper(), path, described)
    for path, methods in DOCUMENT["paths"].items()
    for method, described in methods.items()
}


def assert_fits(name, answer):
    responses = OPERATIONS[name].described["responses"]
    status = "default" if answer.status >= 400 else str(answer.status)
    assert status in responses, f"{name} does not declare the status {status}"
    media_type = answer.headers["content-type"].partition(";")[0]
    assert media_type in responses[status]["content"], f"{name} does not declare {media_type}"
    if media_type == JSON:
        _validator(name, status).validate(json.loads(answer.content))


@cache
def _validator(name, status):
    schema = OPERATIONS[name].described["responses"][status]["content"][JSON].get("schema", {})
    return Draft202012Validator(
        {**schema, "components": DOCUMENT["components"]}, format_checker=Draft202012Validator.FORMAT_CHECKER
    )
