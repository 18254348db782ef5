"""What replies tell a page, so that it can say what happened."""

import re

from tests.definitions.helpers import grant
from tests.support.graphs import Graph, one_step


def previewed(site, graph):
    site.publish(graph)
    reply = site.by("stu").post("/v1/workflow-definitions/flow/preview", {"input": {}})
    return {step["node_id"]: step for step in reply.data["steps"]}


def test_a_preview_gives_the_parallel_branches_of_each_step(site):
    graph = Graph().parallel("fork", "join", "inner", "rejoin")
    for node in "SABCDE":
        graph.approval(node, "ann")
    graph.chain("start", "S", "fork", "A", "join", "E", "end").chain("fork", "inner", "B", "rejoin", "D", "join")
    graph.chain("inner", "C", "rejoin")
    target = {edge["id"]: edge["target"] for edge in graph.edges}
    branches = {
        node: [(branch["fork"], target[branch["edge"]]) for branch in step["branches"]]
        for node, step in previewed(site, graph).items()
    }
    assert branches == {
        "S": [],
        "A": [("fork", "A")],
        "B": [("fork", "inner"), ("inner", "B")],
        "C": [("fork", "inner"), ("inner", "C")],
        "D": [("fork", "inner")],
        "E": [],
    }


def test_a_preview_tells_copies_and_skipped_people_from_approvers(site):
    graph = Graph().approval("A", "stu", selfApproval="skip").node("note", "cc", recipients=["user:bob"]).line()
    steps = previewed(site, graph).values()
    assert [(step["kind"], step["skipped"]) for step in steps] == [("approval", ["stu"]), ("copy", [])]


def test_a_task_is_in_exactly_one_list_as_it_waits_opens_and_closes(site):
    site.publish(one_step("ann"))
    request = site.start()

    def lists():
        return [state for state in ("open", "waiting", "done") if site.by("ann").items(f"/v1/tasks?state={state}")]

    for user, action, body, expected in [
        ("ann", "delegate", {"user": "bob"}, "waiting"),
        ("bob", "resolve", {}, "open"),
        ("ann", "add-signers", {"users": ["cat"], "position": "before"}, "waiting"),
        ("cat", "reject", {}, "done"),
    ]:
        assert site.act(request, user, action, **body).status == 200
        assert lists() == [expected]


def test_an_edit_gives_the_old_values_on_any_page_to_those_who_may_see_them(site):
    writes = {"amount": "write", "salary": "write", "note": "write"}
    graph = Graph().approval("A", "ann", fieldPermissions=writes).approval("B", "bob", fieldPermissions=writes)
    graph.approval("C", "cat", fieldPermissions={"salary": "hidden"})
    site.publish(graph.line(), settings={"material_fields": []})
    request = site.start({"amount": 1, "salary": 10})
    site.approve(request, "ann", data={"amount": 2, "salary": 20, "note": "new"})
    site.approve(request, "bob", data={"amount": 3, "salary": None})

    def old_values(user, limit):
        events = site.by(user).items(f"/v1/instances/{request}/history?limit={limit}")
        return [event["previous"] for event in events if event["type"] == "data.changed"]

    for limit in (1, 100):
        assert old_values("stu", limit) == [{"amount": 1, "salary": 10}, {"amount": 2, "salary": 20}]
        assert old_values("cat", limit) == [{"amount": 1}, {"amount": 2}]


def test_me_gives_the_rights_that_grants_give(site):
    site.publish(one_step())
    grant(site, "DESIGN user:ann", "MANAGE user:bob")
    rights = [site.by(user).get("/v1/me").data["rights"] for user in ("ann", "bob", "cat")]
    assert rights == [["design"], ["design", "manage"], []]


def test_the_printed_evidence_names_each_approver_once(site):
    site.publish(one_step("ann"))
    request = site.start()
    assert site.act(request, "ann", "add-signers", users=["bob"], position="after").data
    site.approve(request, "bob")
    page = site.get(f"/v1/instances/{request}/evidence?format=html").content.decode()
    assert re.findall(r"<td>(task approved[^<]*)</td><td>A</td><td>([^<]*)</td>", page) == [
        ("task approved", "Bob (bob)"),
        ("task approved through an added signer", ""),
    ]
