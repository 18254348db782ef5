"""A hidden field appears in no reply, list, history, event or mail."""

import email
import email.policy

import pytest

from signoff_core.model import exact, schemas
from signoff_core.ports.runtime import Config
from tests.definitions.helpers import fields
from tests.instances.helpers import INSTANCES, begin, fresh_site
from tests.support.graphs import Graph

HIDES = {"fieldPermissions": {"salary": "hidden"}}


@pytest.fixture
def empty_site(tmp_path):
    with fresh_site(tmp_path, Config(mail_from="signoff@example.com")) as site:
        yield site


def everything(site, user, request):
    """All that a person can read of a request."""
    caller, path = site.by(user), f"{INSTANCES}/{request}"
    tasks = [*caller.items("/v1/tasks"), *caller.items("/v1/tasks?state=done")]
    paths = [path, f"{path}/history", f"{path}/progress", INSTANCES, *(f"/v1/tasks/{task['id']}" for task in tasks)]
    views = [caller.items(f"{INSTANCES}?view={view}") for view in ("copied", "started", "managed")]
    evidence = caller.get(f"{path}/evidence").content
    return exact.dumps([tasks, views, *(caller.get(each).data for each in paths)]) + evidence


@pytest.mark.parametrize("source", ["input", "data"])
def test_a_hidden_value_reaches_nobody_who_takes_part_only_where_it_is_hidden(site, tmp_path, source):
    graph = Graph().node("note", "cc", recipients=["user:eve"], **HIDES).approval("A", "ann", timeoutMinutes=1, **HIDES)
    graph.approval("B", "bob", fieldPermissions={"salary": "write"})
    output = {"output_type": {"kind": "OBJECT"}, "output": {"kind": "REFERENCE", "reference": {"source": source}}}
    schema = fields(salary={"type": "string", "default": "SECRET-0"}, name="string")
    data, settings = {"salary": "SECRET-1", "name": "Open"}, {"material_fields": ["salary"]}
    request = begin(site, graph.line(), data, body=output, settings=settings, schema=schema)
    site.pass_minutes(1)
    acts = [
        ("ann", "copy", {"users": ["sam"]}),
        ("ann", "delegate", {"user": "cat"}),
        ("cat", "resolve", {}),
        ("ann", "add-signers", {"position": "after", "users": ["dan"]}),
        ("dan", "approve", {}),
        ("bob", "approve", {"data": {"salary": "SECRET-2"}}),
        ("ann", "transfer", {"user": "lee"}),
        ("lee", "approve", {}),
        ("bob", "approve", {}),
    ]
    for user, action, body in acts:
        path = f"/v1/tasks/{site.task_id(request, user)}/{action}"
        key = f"{path}-key"
        for answer in (site.by(user).post(path, body, key=key) for _ in range(2)):
            assert (answer.status, b"SECRET" in answer.content) == (200, user == "bob")
        assert b"SECRET" not in everything(site, "ann", request)
        site.settle()
    digest = site.history(request, "task.approved")[-1]["material"].encode()
    for user in ("ann", "cat", "dan", "eve", "sam", "lee", "bob", "stu"):
        seen = everything(site, user, request)
        assert (b"Open" in seen, b"SECRET" in seen, digest in seen) == (True, *[user in ("bob", "stu")] * 2), user
    mails = [
        email.message_from_bytes(each.read_bytes(), policy=email.policy.default) for each in tmp_path.glob("mail/*")
    ]
    texts = [f"{mail['subject']} {part.get_content()}" for mail in mails for part in mail.iter_parts()]
    outside = texts, [e.detail for e in site.runtime.bus.events]
    assert all(outside)
    assert "SECRET" not in str(outside)


def test_a_field_shows_once_any_step_of_the_reader_shows_it(site):
    request = begin(site, Graph().approval("A", "ann", **HIDES).approval("B", "ann").line(), {"salary": 1})
    assert site.by("ann").get(f"{INSTANCES}/{request}").data["data"] == {}
    assert site.approve(request, "ann")["data"] == {"salary": 1}


def test_a_hidden_field_is_not_named_by_ones_own_task_or_by_anothers(site):
    site.post("/v1/forms", {"name": "pay", "schema": fields(salary="number", name="string") | {"required": ["salary"]}})
    graph = Graph().approval("A", "ann", **HIDES).approval("B", "bob", formDefinitionId="pay").line()
    request = begin(site, graph, {"salary": 1})
    assert b"salary" not in everything(site, "ann", request)
    path = f"/v1/tasks/{site.approve(request, 'ann')['tasks'][0]['id']}"
    assert [b"salary" in site.by(user).get(path).content for user in ("ann", "bob")] == [False, True]


def test_a_copy_with_a_form_shows_only_that_forms_fields(site):
    site.post("/v1/forms", {"name": "summary", "schema": fields(name="string")})
    graph = Graph().node("note", "cc", recipients=["user:eve"], formDefinitionId="summary").line()
    begin(site, graph, {"name": "Open", "salary": 1})
    assert [each["data"] for each in site.by("eve").items(f"{INSTANCES}?view=copied")] == [{"name": "Open"}]


@pytest.mark.parametrize("settings", [{"skipWhen": "salary > 1"}, {"assigneeRule": "field:salary"}])
def test_an_incident_does_not_quote_the_value_that_caused_it(site, settings):
    graph = Graph().approval("A", "ann", **HIDES).node("B", "approval", **{"assigneeRule": "user:bob"} | settings)
    request = begin(site, graph.line(), {"salary": "SECRET"})
    assert site.approve(request, "ann")["incidents"]
    assert b"SECRET" not in everything(site, "ann", request)


PAY = {"type": "string", "default": "SECRET"}
NAME = {"$ref": "#/$defs/name"}
NAMED = {"name": {"type": "string", "title": "Full name"}}


@pytest.mark.parametrize(
    "schema",
    [
        fields(salary={"$ref": "#/$defs/pay"}, name=NAME) | {"$defs": {"pay": PAY, **NAMED}},
        fields(salary={"$ref": "#/definitions/pay"}, name=NAME) | {"definitions": {"pay": PAY}, "$defs": NAMED},
        {"$ref": "#/$defs/all", "$defs": {"all": fields(salary=PAY, name=NAME, next={"$ref": "#/$defs/all"}), **NAMED}},
        fields(name=NAME, salary={}) | {"allOf": [fields(salary=PAY)], "$defs": NAMED},
        fields(name=NAME, salary={})
        | {"default": {"salary": "SECRET"}, "examples": [{"salary": "SECRET"}], "$defs": NAMED},
        fields(name=NAME, salary={})
        | {
            "if": {"required": ["name"]},
            "then": {"$ref": "#/$defs/paid"},
            "$defs": {"paid": fields(salary=PAY), **NAMED},
        },
        fields(name=NAME, salary=PAY)
        | {"x-order": ["salary", "name"], "dependentRequired": {"name": ["salary"]}, "$defs": NAMED},
    ],
)
def test_the_schemas_in_replies_say_nothing_of_a_hidden_field(site, schema):
    assert site.post("/v1/forms", {"name": "step", "schema": schema}).data
    request = begin(site, Graph().approval("A", "ann", formDefinitionId="step", **HIDES).line(), schema=schema)
    ann = site.by("ann")
    progress, task = f"{INSTANCES}/{request}/progress", f"/v1/tasks/{site.task_id(request, 'ann')}"
    for shown in (ann.get(progress).data["schema"], ann.get(task).data["form"]):
        assert [word for word in (b"SECRET", b"salary") if word in exact.dumps(shown)] == []
        schemas.check_schema(shown)
        assert schemas.resolve(shown, shown["properties"]["name"])["title"] == "Full name"
    assert "salary" in site.by("stu").get(progress).data["schema"]["properties"]


def test_the_fields_that_a_step_form_adds_keep_their_own_definitions(site):
    form = fields(rows={"type": "array", "items": NAME}) | {"$defs": {"name": {"title": "Row"}}}
    assert site.post("/v1/forms", {"name": "step", "schema": form}).data
    graph = Graph().approval("A", "ann", formDefinitionId="step").line()
    request = begin(site, graph, schema=fields(name=NAME) | {"$defs": NAMED})
    shown = site.get(f"{INSTANCES}/{request}/progress").data["schema"]
    parts = shown["properties"]["name"], shown["properties"]["rows"]["items"]
    assert [schemas.resolve(shown, part)["title"] for part in parts] == ["Full name", "Row"]
