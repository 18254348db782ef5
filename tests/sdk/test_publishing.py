from decimal import Decimal

import pytest

from signoff.client import errors, models
from signoff.client.builder import Graph, workflow_ref
from signoff_core.model.specification import digest

TEXT = models.ValueType("STRING")
ECHO = Graph().specification(TEXT, output=workflow_ref("input"), output_type=TEXT, timeout_ms=60_000)


def test_the_five_calls_publish_and_read_back_a_version(client):
    request = models.CreateWorkflowDefinitionRequest(name="echo", description="回声")
    definition = client.create_workflow_definition("create", request).definition
    publication = models.PublishWorkflowVersionRequest(version="v1", specification=ECHO, reason="first")
    published = client.publish_workflow_version(definition.id, "publish", publication)

    assert (published.deduplicated, published.version.content_digest) == (False, digest(ECHO))
    assert client.get_workflow_version(definition.id, "v1") == published.version
    assert client.get_workflow_definition(definition.id).revision == "2"
    assert client.create_workflow_definition("create", request).definition == definition
    assert client.instances.start("echo", "hello").instance.output == "hello"


def test_a_publish_with_no_reply_is_not_retried_and_can_be_repeated_under_its_key(client, wire):
    client.definitions.create("echo")
    wire.sent.clear()
    wire.losing.append("/versions")
    with pytest.raises(errors.NetworkError) as lost:
        client.definitions.publish("echo", ECHO, version="v1", reason="first")

    key = lost.value.idempotency_key
    assert lost.value.outcome_unknown
    assert [request.headers["idempotency-key"] for request in wire.sent] == [key]
    assert client.definitions.publish("echo", ECHO, version="v1", reason="first", idempotency_key=key).deduplicated
    with pytest.raises(errors.IdempotencyConflict):
        client.definitions.publish("echo", ECHO, version="v2", reason="first", idempotency_key=key)


def test_a_built_graph_with_every_shape_publishes_and_runs(site, client):
    client.queues.create("books")
    client.definitions.create("child")
    client.definitions.publish("child", Graph().specification(), version="1", reason="test")
    graph = Graph()
    size, fork, join = graph.choice("size"), graph.parallel("fork"), graph.parallel("join")
    review = graph.approval("review", "role:finance", approval_mode="countersign", min_approvals=1, title="Review")
    graph.chain(graph.start(), size, graph.end())
    graph.branch(size, graph.end("huge", outcome="rejected"), when="amount > 9000")
    graph.branch(size, review, when={"field": "amount", "op": ">", "value": Decimal("5000.00")})
    graph.on_rejection(review, "huge")
    graph.chain(review, fork, graph.task("book", "books"), join, graph.copy("tell", "user:ann"), "end")
    graph.chain(fork, graph.timer("pause", delay_minutes=5), graph.subprocess("call", "child"), join)
    client.definitions.create("flow")
    client.definitions.publish("flow", graph.specification(), version="1", reason="test")

    starter = client.acting_as("stu").instances
    assert starter.start("flow", {"amount": 5000}).instance.status == "approved"
    assert starter.start("flow", {"amount": 9001}).instance.status == "rejected"
    request = starter.start("flow", {"amount": Decimal("5000.01")}).instance
    site.approve(request.id, "fay")
    client.queues.complete(client.queues.lease("books"))
    site.pass_minutes(5)
    assert starter.get(request.id).status == "approved"


def test_a_refused_graph_gives_the_same_typed_problems_on_both_families_of_routes(client):
    graph = Graph()
    graph.chain(graph.start(), graph.choice("size"))
    graph.branch("size", graph.end("small"), when="amount < 5000")
    graph.branch("size", graph.end("large"), when="amount > 5000")
    drawing = graph.specification()["body"]["graph"]
    client.designs.create(models.CreateDesignRequest(name="Gap", code="gap", definition_json=drawing))

    with pytest.raises(errors.InvalidArgument) as from_v1:
        client.definitions.publish("gap", graph.specification(), version="1", reason="test")
    with pytest.raises(errors.InvalidArgument) as from_designer:
        client.designs.publish("gap")
    [problem] = from_v1.value.problems
    assert (problem.node_id, problem.sample) == ("size", {"amount": 5000})
    assert from_designer.value.problems == client.definitions.validate(graph.specification()).problems == [problem]


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda graph: graph.approval("a", "user:ann", approvalMode="any"), "approvalMode"),
        (lambda graph: graph.start(), "already has a node 'start'"),
        (lambda graph: graph.chain("start", "nowhere"), "nowhere"),
        (lambda graph: workflow_ref("output"), "'input' or 'data'"),
    ],
)
def test_the_builder_names_a_mistake_where_it_is_made(mistake, named):
    graph = Graph()
    graph.start()
    with pytest.raises(errors.UsageError, match=named):
        mistake(graph)
