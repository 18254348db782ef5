"""No route, field, flag, SDK name or event type that was released ever breaks."""

import gzip
import json

import pytest

from tests.promises import surface
from tests.promises.breaking import breaks
from tests.promises.stored import RELEASES

GONE = object()
TODAY = json.dumps(surface.today())


def changed(*path, to=GONE):
    """Today's surface with one change. A callable gets the present value."""
    parent = altered = json.loads(TODAY)
    for step in path[:-1]:
        parent = parent[step]
    if to is GONE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = to(parent[path[-1]]) if callable(to) else to
    return altered


def model(name, *path):
    return "openapi", "components", "schemas", name, *path


def field(name, of, *path):
    return model(name, "properties", of, *path)


TASKS = ("openapi", "paths", "/v1/tasks", "get")
TENANT = {"in": "header", "name": "Tenant", "required": True, "schema": {}}


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def test_nothing_that_was_released_has_broken(release):
    released = json.loads(gzip.decompress((release / "surface.json.gz").read_bytes()))
    # The first release's star imports let these helpers through. No manual showed them.
    unpromised = [f"signoff.client.models.{name}: removed" for name in ("Strict", "check_moments")]
    assert [each for each in breaks(released, json.loads(TODAY)) if each not in unpromised] == []


@pytest.mark.parametrize(
    ("path", "to", "words"),
    [
        (TASKS, GONE, "GET /v1/tasks: removed"),
        ((*TASKS, "parameters", 0), GONE, "limit in query: removed"),
        ((*TASKS, "parameters"), lambda each: [*each, TENANT], "Tenant in header: now required"),
        ((*TASKS, "parameters", 0, "schema", "maximum"), 99, "narrowed by maximum"),
        ((*TASKS, "parameters", 0, "schema", "default"), 5, "changed default"),
        (("openapi", "paths", "/v1/instances", "post", "responses", "201"), GONE, "201 application/json: removed"),
        (("openapi", "paths", "/healthz", "get", "security"), GONE, "now needs a token"),
        (field("StartRequest", "title"), GONE, "body.title: removed"),
        (field("StartRequest", "title", "minLength"), 1, "narrowed by minLength"),
        (field("StartRequest", "title", "pattern"), "^a$", "narrowed by pattern"),
        (field("StartRequest", "input"), {"type": "object"}, "body.input: changed type"),
        (field("StartRequest", "assignees", "additionalProperties", "maxItems"), 9, "narrowed by maxItems"),
        (model("StartRequest", "required"), lambda names: [*names, "title"], "body.title: now required"),
        (field("ActionRequest", "position", "enum"), ["before", "alongside"], "'after' was removed"),
        (field("HandoverJob", "successor"), GONE, "body.successor: removed"),
        (field("SaveDesignRequest", "description"), {"type": "string"}, "body.description: changed type"),
        (field("Instance", "output"), GONE, "output: removed"),
        (field("Instance", "status", "enum"), lambda values: values[1:], "was removed"),
        (field("Instance", "version"), {"type": "integer"}, "version: changed type"),
        (field("Instance", "title"), lambda old: {"anyOf": [old, {"type": "null"}]}, "title: changed type"),
        (field("Instance", "started_at", "format"), GONE, "started_at: changed type"),
        (model("UnfinishedTask", "required"), ["id"], "tasks[].assignee: now optional"),
        (("calls", "signoff verify"), GONE, "signoff verify: removed"),
        (("calls", "signoff serve", "--port"), GONE, "signoff serve --port: removed"),
        (("calls", "signoff directory import", "--dry-run"), True, "--dry-run: now required"),
        (("calls", "client.instances.start"), GONE, "client.instances.start: removed"),
        (("calls", "client.instances.start", "business_key"), GONE, "business_key: removed"),
        (("calls", "signoff.client.models.Instance", "status"), GONE, "Instance status: removed"),
        (("calls", "signoff.client.errors.NotFound"), GONE, "NotFound: removed"),
        (("calls", "public event instance.approved"), GONE, "instance.approved: removed"),
        (("calls", "history event task.reminded"), GONE, "task.reminded: removed"),
    ],
)
def test_a_breaking_change_is_named(path, to, words):
    assert words in "\n".join(breaks(json.loads(TODAY), changed(*path, to=to)))


@pytest.mark.parametrize(
    ("path", "to"),
    [
        (("openapi", "paths", "/v1/new"), {"get": {}}),
        ((*TASKS, "parameters"), lambda each: [*each, {**TENANT, "required": False}]),
        ((*TASKS, "parameters", 0, "schema", "maximum"), 1000),
        (field("StartRequest", "priority"), {"type": "integer"}),
        (model("StartRequest", "required"), ["definition"]),
        (field("Instance", "priority"), {"type": "integer"}),
        (field("Instance", "starter"), {"type": "string"}),
        (field("ActionRequest", "position", "enum"), lambda values: [*values, "instead"]),
        (("calls", "signoff serve", "--quiet"), False),
    ],
)
def test_offering_more_breaks_nothing(path, to):
    assert breaks(json.loads(TODAY), changed(*path, to=to)) == []
