"""What the model does not say is asked, and who may write what."""

import pytest

from signoff_core.convert import convert
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from tests.convert.models import (
    approver,
    block,
    bpmn,
    chain,
    converted,
    finish_work,
    flow,
    head,
    node,
    notes,
    questions,
    run,
    simple,
    task,
)
from tests.convert.test_bpmn import LINE, decided, looped
from tests.support.engine import KnownFacts

MINE = 'f:assignee="${me}"'


@pytest.mark.parametrize(
    "model",
    [
        bpmn(task("ann", ""), LINE),
        bpmn(task("ann", 'xmlns:x="urn:other" x:assignee="ann"'), LINE),
        bpmn(task("ann", 'f:candidateGroups="DEPT_${dept}"'), LINE),
        bpmn(task("ann", 'f:assignee="${ldap.bossOf(me)}"'), LINE),
        bpmn(task("ann", extensions='<f:taskListener event="create" class="com.example.Hook"/>'), LINE),
        bpmn('<task id="ann" name="Approve the order"/>', LINE),
        simple(approver("ann", candidateStrategy=60, candidateParam="${people.find(execution)}")),
        simple(approver("ann", candidateStrategy=21, candidateParam=None)),
    ],
)
def test_who_gets_a_task_is_asked_where_the_model_does_not_say(model):
    assert [(each.id, each.kind) for each in questions(model).values()] == [("assignee:ann", "rule")]
    assert run(model, answers={"assignee:ann": "user:bob"}).open == ["ann:bob"]


def test_a_question_has_the_title_and_suggests_the_lane():
    lanes = '<laneSet><lane id="l" name="Finance"><flowNodeRef>ann</flowNodeRef></lane></laneSet>'
    question = questions(bpmn(task("ann", 'name="Check&#10;the claim"'), LINE, lanes))["assignee:ann"]
    assert (question.title, question.choices[0].value) == ("Check the claim", "group:Finance")


def test_the_people_that_a_listener_might_replace_can_be_kept():
    model = bpmn(task("ann", extensions='<f:taskListener event="create" class="SetAssignee"/>'), LINE)
    assert run(model, answers={"assignee:ann": "keep"}).open == ["ann:ann"]


def test_a_bean_in_a_condition_is_replaced_by_the_answer():
    model = decided("${rules.allow(order)}", "")
    assert questions(model)["condition:g-bob"].kind == "condition"
    assert run(model, {"amount": 9}, answers={"condition:g-bob": "amount > 5"}).approve("ann").open == ["bob:bob"]
    assert run(model, answers={"condition:g-bob": "approved"}).reject("ann").status == "rejected"
    tree = simple(block(51, head("when", "${rules.allow()}", approver("ann")), head("other", None)))
    assert run(tree, {"n": 2}, answers={"condition:when": "n > 1"}).open == ["ann:ann"]


def test_a_completion_condition_that_is_code_is_asked_as_a_quorum():
    case = run(
        looped("${votes.enough(execution)}"),
        {"people": ["ann", "bob", "cat", "dan"]},
        answers={"quorum:ann": "majority"},
    )
    assert (case.approve("ann", "bob").status, case.approve("cat").status) == ("running", "approved")


@pytest.mark.parametrize(
    ("model", "answers", "cause"),
    [
        (bpmn(task("ann", ""), LINE), {"assignee:ann": "bob"}, "an assignee rule"),
        (bpmn(task("ann", ""), LINE), {"assignee:ann": "expr:("}, "an assignee rule"),
        (decided("${a.b()}", ""), {"condition:g-bob": "amount >"}, "a condition"),
        (looped("${a.b()}"), {"quorum:ann": "most"}, "'majority'"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused_with_what_would(model, answers, cause):
    with pytest.raises(InvalidArgument, match=cause):
        convert(model, answers=answers)


def test_an_answer_to_nothing_is_reported():
    assert "assignee:anne" in notes(bpmn(task("ann"), LINE), "(model)", answers={"assignee:anne": "starter"})


def test_a_field_that_nobody_is_said_to_set_is_asked_about():
    model = decided("${genehmigt}", "${!genehmigt}")
    choices = questions(model)["source:genehmigt"].choices
    assert [choice.value for choice in choices] == ["step:ann", "starter", "program"]
    answers = {"source:genehmigt": "step:ann", "outcome:g-no": "rejected"}
    assert run(model, {"genehmigt": True}, answers=answers).reject("ann").status == "rejected"
    assert run(model, {"genehmigt": True}, answers={"source:genehmigt": "starter"}).approve("ann").open == ["bob:bob"]


def test_a_field_that_a_listener_set_is_asked_about():
    listener = """<f:executionListener event="end" expression="${execution.setVariable('amount', 1)}"/>"""
    assert list(questions(decided("${amount > 1}", "${amount <= 1}", listener))) == ["source:amount"]


def test_a_workers_verdict_is_its_output_and_not_the_starters():
    routes = chain("start", "check", "g") + flow("g", "ann", "${valid}") + flow("g", "end", "${!valid}")
    model = bpmn('<serviceTask id="check"/><exclusiveGateway id="g"/>', task("ann"), routes, flow("ann", "end"))
    assert converted(model).specification["input_type"]["schema"]["properties"]["valid"]["readOnly"]
    assert finish_work(run(model), False).status == "rejected"
    assert finish_work(run(model), True).open == ["ann:ann"]


def test_a_task_with_a_form_can_name_the_next_approver():
    steps = task("bob", 'f:assignee="${reviewer}"'), chain("start", "ann", "bob", "end")
    model = bpmn(task("ann", 'f:assignee="ann" f:formKey="pick"'), *steps)
    assert run(model).approve("ann", data={"reviewer": "cat"}).open == ["bob:cat"]
    with pytest.raises(PermissionDenied):
        run(bpmn(task("ann"), *steps), {"reviewer": "bob"}).approve("ann", data={"reviewer": "cat"})


def test_a_fill_in_step_can_correct_the_request():
    routes = chain("start", "ann", "g") + flow("g", "end", "${approved}") + flow("g", "fix", "${!approved}")
    model = bpmn(task("ann"), task("fix", MINE), '<exclusiveGateway id="g"/>', routes, flow("fix", "ann"))
    form = '<extensionElements><f:formProperty id="days" type="long" required="true"/></extensionElements>'
    declared = model.replace('f:initiator="me"/>', f'f:initiator="me">{form}</startEvent>')
    assert run(declared, {"days": 9}).reject("ann").approve("stu", data={"days": 2}).data == {"days": 2}


def test_a_verdict_in_a_yudao_model_is_not_the_starters():
    writes = [{"field": "auditResult", "permission": "2"}]
    branches = block(51, head("x", "${auditResult == 'b'}", approver("bob")), head("y", None))
    schema = converted(simple(approver("ann", fieldsPermission=writes), branches)).specification["input_type"]["schema"]
    assert schema["properties"]["auditResult"]["readOnly"]


def test_a_name_in_feel_may_hold_spaces():
    model = decided('= Vacation Approval = "Approved"', '= Vacation Approval = "Refused"')
    assert run(model).reject("ann").status == "rejected"
    model = decided('= total amount > 5 and cost type = "a b"', "")
    assert run(model, {"total amount": 6, "cost type": "a b"}).approve("ann").open == ["bob:bob"]


def test_candidate_groups_can_come_from_a_field():
    facts = KnownFacts()
    facts.update("bob", groups=("legal",))
    assert run(bpmn(task("ann", 'f:candidateGroups="${teams}"'), LINE), {"teams": ["legal"]}, facts=facts).open == [
        "ann:bob"
    ]


def caught(activity, reference='errorRef="e"'):
    event = f'<boundaryEvent id="oops" attachedToRef="{activity}"><errorEventDefinition {reference}/></boundaryEvent>'
    return event + flow("oops", "end")


def test_a_workers_error_takes_the_boundary_events_route():
    parts = '<serviceTask id="pay"/>', chain("start", "pay", "end"), caught("pay")
    model = bpmn(*parts, after='<error id="e" errorCode="NO_FUNDS"/>')
    assert finish_work(run(model), "NO_FUNDS").status == "rejected"
    assert finish_work(run(model)).status == "approved"


def test_a_tasks_or_a_childs_error_is_its_rejection():
    assert run(bpmn(task("ann"), LINE, caught("ann"))).reject("ann").status == "rejected"
    assert run(bpmn(task("ann"), LINE, caught("ann"))).approve("ann").status == "approved"
    call = bpmn('<callActivity id="c" calledElement="pay"/>', chain("start", "c", "end"), caught("c", ""))
    assert [edge["data"]["edgeType"] for edge in converted(call).specification["body"]["graph"]["edges"]] == [0, 1, 2]


def test_an_error_inside_a_sub_process_leaves_it_by_the_event_that_catches_it():
    inner = (
        '<startEvent id="in"/><endEvent id="out"/><exclusiveGateway id="g"/>' + task("ann") + chain("in", "ann", "g")
    )
    inner += '<endEvent id="bad"><errorEventDefinition errorRef="e"/></endEvent>'
    inner += flow("g", "out", "${approved}") + flow("g", "bad", "${!approved}")
    event = caught("s").replace(flow("oops", "end"), chain("oops", "fix", "s"))
    model = bpmn(f'<subProcess id="s">{inner}</subProcess>', task("fix", MINE), chain("start", "s", "end"), event)
    assert run(model).reject("ann").approve("stu", "ann").status == "approved"


@pytest.mark.parametrize(
    ("declared", "saved_as", "named"),
    [
        ("GBK", "gbk", "gb18030"),
        ("UTF-16", "utf-16", "utf-16"),
        ("UTF-8", "gbk", "gb18030"),
        ("UTF-8", "utf-16", "utf-16"),
        ("UTF-8", "utf-8-sig", None),
    ],
)
def test_a_model_is_read_in_the_encoding_that_it_was_saved_in(declared, saved_as, named):
    model = bpmn(task("ann", 'name="部门经理审批" f:assignee="ann"'), LINE)
    for text in (f'<?xml version="1.0" encoding="{declared}"?>{model}', simple(approver("ann", name="部门经理审批"))):
        saved = text.encode(saved_as)
        assert node(saved, "ann")["data"]["title"] == "部门经理审批"
        read_as = [
            note.message_params["encoding"] for note in converted(saved).report if note.message_id == "files.read_as"
        ]
        assert read_as == ([named] if named else [])


def test_a_stated_encoding_wins_over_the_declared_one():
    model = '<?xml version="1.0" encoding="ISO-8859-1"?>' + bpmn(task("ann", 'name="Иван" f:assignee="ann"'), LINE)
    assert node(model.encode("cp1251"), "ann", encoding="cp1251")["data"]["title"] == "Иван"
