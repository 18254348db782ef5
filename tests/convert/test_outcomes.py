"""An end approves only what the model approved."""

import pytest

from tests.convert.models import bpmn, chain, converted, finish_work, flow, node, notes, questions, run, task

G, H = '<exclusiveGateway id="g"/>', '<exclusiveGateway id="h"/>'
FORK = '<parallelGateway id="fork"/><parallelGateway id="join"/>'
BOTH = chain("start", "fork", "ann", "join") + chain("fork", "bob", "join")
MINE = 'f:assignee="${me}"'


def end(name, end_id="no"):
    return f'<endEvent id="{end_id}" name="{name}"/>'


def test_a_request_that_is_given_up_is_rejected_at_the_end_that_approvals_reach_too():
    decision = chain("start", "ann", "g") + flow("g", "end", "${approved}") + flow("g", "fix", "${!approved}")
    again = flow("fix", "h") + flow("h", "ann", "${reapply}") + flow("h", "end", "${!reapply}")
    model = bpmn(task("ann"), task("fix", MINE), G, H, decision, again)
    assert run(model).reject("ann").reject("stu").status == "rejected"
    assert run(model).reject("ann").approve("stu", "ann").status == "approved"
    assert "rejected end of their own" in notes(model, "end")


@pytest.mark.parametrize(
    "name", ["Rejected", "Claim denied", "Not approved", "Invoice not processed", "审批不通过", "已取消"]
)
def test_an_end_whose_name_refuses_rejects(name):
    routes = flow("g", "no", "${amount > 100}") + flow("g", "ann", "${amount <= 100}") + flow("ann", "end")
    assert run(bpmn(task("ann"), G, end(name), flow("start", "g"), routes), {"amount": 101}).status == "rejected"


@pytest.mark.parametrize(("target", "question"), [("no", "outcome:no"), ("end", "outcome:g-end")])
@pytest.mark.parametrize("outcome", ["approved", "rejected"])
def test_a_way_to_end_with_nobody_asked_is_a_question(target, question, outcome):
    routes = flow("g", target, "${amount > 100}") + flow("g", "ann", "${amount <= 100}") + flow("ann", "end")
    model = bpmn(task("ann"), G, end("Ende"), flow("start", "g"), routes)
    assert list(questions(model)) == [question]
    assert run(model, {"amount": 101}, answers={question: outcome}).status == outcome
    assert run(model, {"amount": 1}, answers={question: outcome}).approve("ann").status == "approved"


def test_ends_whose_names_are_not_understood_are_questions():
    routes = flow("g", "no", "${amount > 100}") + flow("g", "end", "${amount <= 100}")
    model = bpmn(task("ann"), G, end("Abgelehnt"), chain("start", "ann", "g"), routes)
    assert questions(model)["outcome:no"].title == "Abgelehnt"
    assert run(model, {"amount": 101}, answers={"outcome:no": "rejected"}).approve("ann").status == "rejected"


def test_a_three_way_verdict_is_the_approvers_field_and_reject_works_too():
    ways = [
        flow("g", to, f"${{outcome == '{value}'}}")
        for to, value in (("end", "approve"), ("no", "reject"), ("fix", "rework"))
    ]
    model = bpmn(task("ann"), task("fix", MINE), G, end(""), chain("start", "ann", "g"), *ways, flow("fix", "ann"))
    assert run(model).approve("ann", data={"outcome": "approve"}).status == "approved"
    assert run(model).approve("ann", data={"outcome": "reject"}).status == "rejected"
    assert run(model).reject("ann").status == "rejected"
    assert run(model).approve("ann", data={"outcome": "rework"}).open == ["fix:stu"]
    field = converted(model).specification["input_type"]["schema"]["properties"]["outcome"]
    assert field == {"readOnly": True, "type": "string", "enum": ["approve", "reject", "rework"]}
    assert "no rejection" not in notes(model, "ann")


def test_a_numbered_verdict_is_read_from_where_it_leads_or_else_asked():
    def model(name):
        routes = flow("g", "end", "${state == 1}") + flow("g", "no", "${state == 0}")
        return bpmn(task("ann"), G, end(name), chain("start", "ann", "g"), routes)

    assert run(model("Cancelled"), {"state": 1}).reject("ann").status == "rejected"
    assert run(model("Cancelled"), {"state": 0}).approve("ann").status == "approved"
    assert list(questions(model(""))) == ["outcome:g-end", "outcome:g-no"]
    answers = {"outcome:g-end": "rejected", "outcome:g-no": "approved"}
    assert run(model(""), answers=answers).reject("ann").status == "rejected"


def test_a_verdict_tested_after_a_service_task_or_together_with_the_data():
    routes = flow("g", "bob", "${approved && amount > 9}") + flow("g", "end", "${approved && amount <= 9}")
    steps = task("ann"), task("bob"), '<serviceTask id="save"/>', G
    model = bpmn(
        *steps,
        chain("start", "ann", "save", "g"),
        routes,
        flow("g", "end", "${!approved}").replace("g-end", "r"),
        flow("bob", "end"),
    )
    assert finish_work(run(model, {"amount": 1}).approve("ann")).status == "approved"
    assert finish_work(run(model, {"amount": 10}).approve("ann")).open == ["bob:bob"]
    assert finish_work(run(model, {"amount": 1, "approved": True}).reject("ann")).status == "rejected"


@pytest.mark.parametrize("test", ["annApproved && bobApproved", "approved"])
def test_verdicts_tested_after_a_join(test):
    routes = flow("join", "g") + flow("g", "end", f"${{{test}}}") + flow("g", "no")
    model = bpmn(task("ann"), task("bob"), FORK, G, end("Denied"), BOTH, routes)
    assert run(model).approve("ann", "bob").status == "approved"
    assert run(model).approve("ann").reject("bob").status == "rejected"
    assert run(model).reject("ann").status == "rejected"


def test_a_join_at_which_either_verdict_is_enough_keeps_both_as_fields():
    routes = flow("join", "g") + flow("g", "end", "${annApproved || bobApproved}") + flow("g", "no")
    model = bpmn(task("ann"), task("bob"), FORK, G, end(""), BOTH, routes)
    for bob, status in ((True, "approved"), (False, "rejected")):
        assert (
            run(model).approve("ann", data={"annApproved": False}).approve("bob", data={"bobApproved": bob}).status
            == status
        )


def test_a_refusal_is_not_lost_at_a_join():
    verdict = (
        flow("ann", "g")
        + flow("g", "h", "${approved}")
        + flow("g", "mail", "${!approved}")
        + chain("mail", "h", "join")
    )
    steps = task("ann"), task("bob"), '<serviceTask id="mail"/>', FORK, G, H
    model = bpmn(*steps, chain("start", "fork", "ann"), verdict, chain("fork", "bob", "join", "end"))
    assert finish_work(run(model).reject("ann")).status == "rejected"
    assert run(model).approve("ann", "bob").status == "approved"


@pytest.mark.parametrize("outcome", ["approved", "rejected"])
def test_a_task_after_a_refusal_may_or_may_not_overrule_it(outcome):
    decision = chain("start", "ann", "g") + flow("g", "end", "${approved}") + flow("g", "bob", "${!approved}")
    model = bpmn(task("ann"), task("bob"), G, decision, flow("bob", "end"))
    assert list(questions(model)) == ["outcome:bob"]
    assert run(model, answers={"outcome:bob": outcome}).reject("ann").approve("bob").status == outcome


def test_a_verdict_that_one_route_does_not_test_still_counts_there():
    routes = flow("h", "end", "${amount < 5}") + flow("h", "cat", "${amount >= 5}") + flow("cat", "g")
    routes += flow("g", "end", "${annApproved}") + flow("g", "no", "${!annApproved}")
    model = bpmn(task("ann"), task("cat"), G, H, end(""), chain("start", "ann", "h"), routes)
    for approved, status in ((True, "approved"), (False, "rejected")):
        assert run(model, {"amount": 1}).approve("ann", data={"annApproved": approved}).status == status


def test_a_gateway_that_is_only_drawn_takes_its_meaning_from_its_labels():
    ways = flow("g", "end").replace(" id=", ' name="Yes" id=') + flow("g", "no").replace(" id=", ' name="No" id=')
    model = bpmn(task("ann"), '<exclusiveGateway id="g" name="Approved?"/>', end(""), chain("start", "ann", "g"), ways)
    assert (run(model).approve("ann").status, run(model).reject("ann").status) == ("approved", "rejected")


def test_a_verdict_that_became_the_buttons_leaves_no_line_about_its_type():
    routes = flow("g", "end", "${approved == 'true'}") + flow("g", "no", "${approved == 'false'}")
    model = bpmn(task("ann"), G, end(""), chain("start", "ann", "g"), routes)
    assert [note.message_id for note in converted(model).report] == ["convert.became_verdict"]
    assert node(model, "no")["data"]["outcome"] == "rejected"
