"""Ways of drawing that public models use, each in a small model of our own."""

import pytest

from tests.convert.models import (
    bpmn,
    chain,
    converted,
    finish_work,
    flow,
    node,
    notes,
    obstacles,
    questions,
    run,
    task,
)

G, H = '<exclusiveGateway id="g"/>', '<exclusiveGateway id="h"/>'
NO = '<endEvent id="no" name="Rejected"/>'
MINE = 'f:assignee="${me}"'
NOTE_FIELD = '<f:formProperty id="note"/>'
SIDE_TIMER = (
    '<boundaryEvent id="late" attachedToRef="ann" cancelActivity="false">'
    "<timerEventDefinition><timeCycle>R2/PT1H</timeCycle></timerEventDefinition></boundaryEvent>"
)


def labelled(label, link):
    return link.replace(" id=", f' name="{label}" id=')


def message_ids(model):
    return [note.message_id for note in converted(model).report]


@pytest.mark.parametrize("boss", ["ann", ["ann"]])
def test_a_required_field_that_names_people_cannot_be_null(boss):
    model = bpmn(task("sign", 'f:assignee="${boss}"', extensions=NOTE_FIELD), chain("start", "sign", "end"))
    assert run(model, {"boss": boss}).approve("ann").status == "approved"


def test_required_fields_that_are_only_compared_with_each_other_cannot_be_null():
    routes = flow("g", "ann", "${asked > allowed}") + flow("g", "bob") + flow("ann", "end") + flow("bob", "end")
    model = bpmn(task("ann", extensions=NOTE_FIELD), task("bob"), G, flow("start", "g"), routes)
    assert run(model, {"asked": 2, "allowed": 1}).open == ["ann:ann"]


def test_a_variable_that_names_the_approver_and_then_holds_their_verdict():
    routes = flow("g", "end", "${boss == 'true'}") + flow("g", "no", "${boss == 'false'}")
    model = bpmn(task("sign", 'f:assignee="${boss}"'), G, NO, chain("start", "sign", "g"), routes)
    assert run(model, {"boss": "ann"}).approve("ann").status == "approved"
    assert run(model, {"boss": "ann"}).reject("ann").status == "rejected"
    assert message_ids(model) == ["convert.became_verdict"]


def test_such_a_verdict_gets_a_field_of_its_own_where_the_buttons_cannot_carry_it():
    routes = flow("g", "end", "${boss == 'approved'}") + flow("g", "no", "${boss == 'rejected'}")
    routes += flow("g", "bob", "${boss == 'passed'}") + flow("bob", "end")
    model = bpmn(task("sign", 'f:assignee="${boss}"'), task("bob"), G, NO, chain("start", "sign", "g"), routes)
    for verdict, status in (("approved", "approved"), ("rejected", "rejected"), ("passed", "running")):
        assert run(model, {"boss": "ann"}).approve("ann", data={"boss_sign": verdict}).status == status


def test_a_test_that_became_the_buttons_has_no_line_about_its_type_though_a_later_one_stays():
    first = flow("g", "bob", "${approved == 'true'}") + flow("g", "no", "${approved == 'false'}")
    second = flow("h", "end", "${approved == 'true'}") + flow("h", "no", "${approved == 'false'}")
    steps = task("ann"), task("bob"), '<callActivity id="child" calledElement="other"/>', G, H, NO
    model = bpmn(*steps, chain("start", "ann", "g"), first, chain("bob", "child", "h"), second)
    report = converted(model).report
    assert {note.element for note in report if note.message_id == "convert.now_boolean"} == {"h-end", "h-no"}


@pytest.mark.parametrize("label", ["不重新申请", "不再提交"])
def test_not_applying_again_is_giving_up(label):
    verdict = flow("g", "end", "${approved}") + flow("g", "fix", "${!approved}")
    again = labelled("重新申请", flow("h", "ann", "${x == 1}")) + labelled(label, flow("h", "end", "${x == 0}"))
    model = bpmn(task("ann"), task("fix", MINE), G, H, chain("start", "ann", "g"), verdict, flow("fix", "h"), again)
    assert run(model).reject("ann").reject("stu").status == "rejected"
    assert run(model).reject("ann").approve("stu", "ann").status == "approved"


@pytest.mark.parametrize("title", ["Travel expenses", "出差报销"])
def test_a_first_task_to_which_a_refusal_returns_can_correct_the_request(title):
    sizes = flow("g", "ann", "${amount <= 9}") + flow("g", "bob", "${amount > 9}") + flow("ann", "end")
    verdict = flow("bob", "end", "${approved}") + flow("bob", "claim", "${!approved}")
    steps = task("claim", f'name="{title}" f:assignee="cat"'), task("ann"), task("bob"), G
    case = run(bpmn(*steps, chain("start", "claim", "g"), sizes, verdict), {"amount": 10})
    assert case.approve("cat").reject("bob").approve("cat", data={"amount": 9}).open == ["ann:ann"]


def test_an_approver_who_can_overrule_a_refusal_is_not_copied_for_it():
    sizes = flow("h", "bob", "${days > 2}") + flow("h", "g", "${days <= 2}") + flow("bob", "g")
    verdict = flow("g", "end", "${approved}") + flow("g", "end", "${!approved}").replace("g-end", "refusal")
    model = bpmn(task("ann"), task("bob"), G, H, chain("start", "ann", "h"), sizes, verdict)
    assert "convert.copied_for_refusals" not in message_ids(model)
    assert run(model, {"days": 2}).reject("ann").status == "rejected"
    assert run(model, {"days": 3}).reject("ann").approve("bob").status == "approved"
    assert run(model, {"days": 3}).approve("ann").reject("bob").status == "rejected"


def test_a_timer_that_opens_a_task_on_the_side_is_a_question():
    model = bpmn(task("ann"), task("bob"), SIDE_TIMER, chain("start", "ann", "end"), flow("late", "bob"))
    assert list(questions(model)) == ["timer:late"]
    remind, drop = ({"timer:late": answer} for answer in ("remind", "drop"))
    assert node(model, "ann", answers=remind)["data"].items() >= {"timeoutAction": "remind", "maxReminders": 2}.items()
    assert "timeoutAction" not in node(model, "ann", answers=drop)["data"]
    assert "left out" in notes(model, "late", answers=drop)
    assert run(model, answers=remind).pass_minutes(60).approve("ann").status == "approved"


def test_a_timer_whose_task_rejoins_the_main_route_still_blocks():
    steps = task("ann"), task("bob"), task("cat"), SIDE_TIMER
    assert obstacles(bpmn(*steps, chain("start", "ann", "cat", "end"), chain("late", "bob", "cat"))) == {"late"}


def test_a_zeebe_worker_sets_what_its_output_mapping_names():
    settings = (
        '<z:calledDecision resultVariable="row"/><z:ioMapping><z:output source="=row" target="boss"/></z:ioMapping>'
    )
    rule = f'<businessRuleTask id="find"><extensionElements>{settings}</extensionElements></businessRuleTask>'
    sign = task("sign", "", extensions='<z:userTask/><z:assignmentDefinition assignee="=boss"/>')
    model = bpmn(rule, sign, chain("start", "find", "sign", "end"))
    assert finish_work(run(model), "ann").open == ["sign:ann"]
    assert "userTask" not in notes(model, "sign")


def test_the_sample_for_a_gap_holds_only_what_the_gateway_tests():
    routes = flow("g", "end", "${amount < 9}") + flow("g", "bob", "${amount > 9}") + flow("bob", "end")
    sign = task("sign", 'f:assignee="${boss}"', extensions=NOTE_FIELD)
    assert 'matches {"amount":9}.' in notes(bpmn(sign, task("bob"), G, chain("start", "sign", "g"), routes), "g")
