from itertools import product

import pytest

from signoff_core.convert import convert
from signoff_core.model.errors import InvalidArgument, PermissionDenied
from tests.convert.models import bpmn, chain, converted, flow, node, notes, obstacles, run, task

CHOICE = '<exclusiveGateway id="g"/>'
STOP = '<endEvent id="stop"><terminateEventDefinition/></endEvent>'
LINE = chain("start", "ann", "end")


def decided(yes, no, form=""):
    """ann, then a gateway to bob or to the end."""
    steps = task("ann", extensions=form) + CHOICE + task("bob") + '<endEvent id="no"/>'
    return bpmn(steps, chain("start", "ann", "g"), flow("g", "no", no), flow("g", "bob", yes), flow("bob", "end"))


def inclusive(default=""):
    gateways = f'<inclusiveGateway id="split" {default}/><inclusiveGateway id="join"/>'
    heads = flow("split", "ann", "${a}") + flow("split", "bob", "${b}")
    other = task("cat") + chain("split", "cat", "join") if default else ""
    tails = flow("ann", "join") + chain("bob", "join", "eve", "end")
    return bpmn(gateways, *map(task, ("ann", "bob", "eve")), flow("start", "split"), heads, other, tails)


def looped(condition="", sequential="false"):
    loop = f'isSequential="{sequential}" f:collection="people" f:elementVariable="one"'
    inside = f"<completionCondition>{condition}</completionCondition>"
    tag = "multiInstanceLoopCharacteristics"
    return bpmn(task("ann", 'f:assignee="${one}"', f"<{tag} {loop}>{inside}</{tag}>"), LINE)


def boundary(attributes="", timer="<timeDuration>PT1H</timeDuration>", extensions=""):
    inside = f"<extensionElements>{extensions}</extensionElements><timerEventDefinition>{timer}</timerEventDefinition>"
    return f'<boundaryEvent id="late" attachedToRef="ann" {attributes}>{inside}</boundaryEvent>'


def performer(tag, text):
    expression = f"<resourceAssignmentExpression><formalExpression>{text}</formalExpression>"
    return f"<{tag}>{expression}</resourceAssignmentExpression></{tag}>"


def yudao(**settings):
    return "".join(f"<f:{name}>{value}</f:{name}>" for name, value in settings.items())


@pytest.mark.parametrize(
    ("stated", "rules"),
    [
        (task("ann", 'c:assignee="bob" c:candidateGroups="audit"'), "user:bob"),
        (task("ann", 'f:assignee="${me}"'), "starter"),
        (task("ann", 'f:assignee="#{order.owner}"'), "expr:order.owner"),
        (task("ann", 'f:candidateUsers="a, ${b}" f:candidateGroups="c"'), ["user:a", "expr:b", "group:c"]),
        (task("ann", "", performer("potentialOwner", "user(a), group(b), c")), ["user:a", "group:b", "group:c"]),
        (task("ann", "", performer("humanPerformer", "a")), "user:a"),
        (task("ann", "", extensions='<z:assignmentDefinition assignee="= owner"/>'), "expr:owner"),
    ],
)
def test_each_way_of_naming_people(stated, rules):
    data = node(bpmn(stated, LINE), "ann")["data"]
    assert (data.get("assigneeRule") or data["assigneeRules"], data["selfApproval"]) == (rules, "allow")


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("${approved}", "${!approved}"),
        ("${approved}", ""),
        ("", "${isRejected == true}"),
        ("${vacationApproved == 'true'}", "${vacationApproved == 'false'}"),
        ("${outcome == 'approve'}", "${outcome != 'approve'}"),
        ("${result == '同意'}", "${result == '不同意'}"),
        ("bpmn:getDataObject('approved')", "not(bpmn:getDataObject('approved'))"),
        ('= accepted = "yes"', '= accepted = "no"'),
    ],
)
def test_a_gateway_on_the_tasks_verdict_becomes_approve_and_reject(yes, no):
    assert run(decided(yes, no)).approve("ann").open == ["bob:bob"]
    assert run(decided(yes, no)).reject("ann").status == "rejected"


@pytest.mark.parametrize("field", ["urgent", "needsApproval"])
def test_a_gateway_on_the_requests_data_stays_a_gateway(field):
    model = decided(f"${{{field}}}", f"${{!{field}}}")
    assert run(model, {field: False}).approve("ann").status == "approved"
    assert run(model, {field: True}).approve("ann").open == ["bob:bob"]


def test_a_field_of_the_tasks_form_is_its_to_write():
    form = '<f:formProperty id="risk" type="enum" required="true"><f:value id="1"/><f:value id="2"/></f:formProperty>'
    case = run(decided("${risk == 2}", "${risk == 1}", form))
    assert case.approve("ann", data={"risk": "2"}).open == ["bob:bob"]


def test_a_task_that_could_only_be_completed_cannot_be_rejected():
    with pytest.raises(PermissionDenied):
        run(bpmn(task("ann"), LINE)).reject("ann")


def test_an_input_that_no_branch_takes_is_rejected_and_the_report_says_so():
    model = decided("${amount > 5}", "${amount < 5}")
    assert '{"amount":5}' in notes(model, "g")
    assert run(model, {"amount": 5}).approve("ann").status == "rejected"


@pytest.mark.parametrize(
    ("a", "b", "default"), list(product([True, False], [True, False], ["", 'default="split-cat"']))
)
def test_an_inclusive_gateway_waits_for_exactly_the_branches_taken(a, b, default):
    case = run(inclusive(default), {"a": a, "b": b})
    taken = [user for user, on in (("ann", a), ("bob", b), ("cat", default and not (a or b))) if on]
    assert case.open == [f"{user}:{user}" for user in taken]
    assert (case.approve(*taken).open, case.status) == ((["eve:eve"], "running") if taken else ([], "rejected"))


def test_flows_out_of_a_task_split_as_a_gateway_would():
    steps = task("ann") + task("bob") + task("cat") + flow("start", "ann") + chain("bob", "end")
    assert run(bpmn(steps, flow("ann", "bob"), flow("ann", "cat"))).approve("ann").open == ["bob:bob", "cat:cat"]
    choice = flow("ann", "bob", "${n > 1}") + flow("ann", "cat", "${n <= 1}") + flow("cat", "bob")
    assert run(bpmn(steps, choice), {"n": 1}).approve("ann", "cat", "bob").status == "approved"
    assert obstacles(bpmn(steps, choice.replace("&lt;= 1", "&lt; 9"))) == {"ann_split"}


@pytest.mark.parametrize(
    ("model", "approvals"),
    [
        (looped(), 4),
        (looped(sequential="true"), 4),
        (looped("${nrOfCompletedInstances == nrOfInstances}"), 4),
        (looped("${nrOfCompletedInstances > 0}"), 1),
        (looped("${nrOfCompletedInstances >= 2}"), 2),
        (looped("${nrOfCompletedInstances/nrOfInstances >= 0.5}"), 2),
        (looped("${nrOfCompletedInstances/nrOfInstances > 0.5}"), 3),
    ],
)
def test_a_multi_instance_task_needs_as_many_people_as_it_did(model, approvals):
    people = ["ann", "bob", "cat", "dan"]
    case = run(model, {"people": people})
    assert case.approve(*people[: approvals - 1]).status == "running"
    assert case.approve(people[approvals - 1]).status == "approved"


def test_a_boundary_timer_becomes_the_timeout():
    to_end = boundary() + '<endEvent id="expired"/>' + flow("late", "expired")
    assert run(bpmn(task("ann"), LINE, to_end)).pass_minutes(60).status == "rejected"
    for outcome in ("approved", "rejected"):
        shared = run(bpmn(task("ann"), LINE, boundary(), flow("late", "end")), answers={"timeout:ann": outcome})
        assert shared.pass_minutes(60).status == outcome
    nudge = boundary('cancelActivity="false"', "<timeCycle>R3/P1W</timeCycle>") + '<sendTask id="mail"/>'
    model = bpmn(task("ann"), LINE, nudge, flow("late", "mail"))
    assert node(model, "ann")["data"].items() >= {"timeoutMinutes": 10080, "maxReminders": 3}.items()
    assert "Nothing leads to it" in notes(model, "mail")


def test_yudaos_dialect_has_the_settings_of_its_simple_model():
    settings = yudao(
        candidateStrategy=30, candidateParam="bob", rejectHandlerType=2, rejectReturnTaskId="StartUserNode"
    )
    settings += '<f:fieldsPermission field="pay" permission="3"/><f:buttonsSetting id="3" enable="false"/>'
    timeout = boundary('cancelActivity="false"', extensions=yudao(timeoutHandlerType=2))
    copy = f'<serviceTask id="cc"><extensionElements>{yudao(candidateStrategy=36)}</extensionElements></serviceTask>'
    steps = task("StartUserNode", ""), task("ann", "", extensions=settings), timeout, copy
    model = bpmn(*steps, chain("start", "StartUserNode", "ann", "cc", "end"))
    data = node(model, "ann")["data"]
    assert (data["fieldPermissions"], "transfer" in data["actions"]) == ({"pay": "hidden"}, False)
    assert node(model, "cc")["shape"] == "wf-cc"
    assert run(model).reject("bob").open == ["start:stu"]
    assert run(model).pass_minutes(60).status == "approved"


def test_a_sub_process_drawn_inside_is_inlined():
    inner = '<startEvent id="in"/><endEvent id="out"/>' + task("bob") + chain("in", "bob", "out")
    case = run(bpmn(f'<subProcess id="s">{inner}</subProcess>', task("ann"), chain("start", "s", "ann", "end")))
    assert case.approve("bob", "ann").status == "approved"


def test_timers_services_and_calls():
    mapping = '<c:in source="a" target="b"/><c:out sourceExpression="${c + 1}" target="d"/>'
    model = bpmn(
        '<intermediateCatchEvent id="T"><timerEventDefinition><timeDuration>PT90S</timeDuration>',
        "</timerEventDefinition></intermediateCatchEvent>",
        '<serviceTask id="W" c:topic="erp" c:resultVariable="posted"/>',
        f'<callActivity id="S" calledElement="pay"><extensionElements>{mapping}</extensionElements></callActivity>',
        chain("start", "T", "W", "S", "end"),
    )
    assert [node(model, each)["data"] for each in "TWS"] == [
        {"delayMinutes": 1.5},
        {"queue": "erp", "outputField": "posted"},
        {"definitionId": "pay", "inputs": {"b": "a == null ? null : a"}, "outputs": {"d": "c + 1"}},
    ]


def test_the_files_coordinates_are_kept():
    shapes = "".join(
        f'<di:BPMNShape bpmnElement="{name}"><di:Bounds x="{x}.0" y="7" width="90" height="50"/></di:BPMNShape>'
        for name, x in (("start", 10), ("ann", 200), ("end", 400))
    )
    placed = node(bpmn(task("ann"), LINE, after=shapes), "ann")
    assert [placed[key] for key in ("x", "y", "width", "height")] == [200, 7, 90, 50]


def test_whatever_is_not_carried_over_is_named():
    listener = '<f:executionListener event="end" class="Log"/>'
    model = bpmn(task("ann", 'f:assignee="ann" f:dueDate="P1D"', extensions=listener), LINE, '<laneSet id="lanes"/>')
    assert all(word in notes(model, "ann") for word in ("dueDate", "executionListener"))
    assert notes(model, "lanes")


@pytest.mark.parametrize(
    ("model", "element"),
    [
        (bpmn(task("ann"), task("bob"), LINE, boundary(), chain("late", "bob", "end")), "late"),
        (bpmn('<eventBasedGateway id="g"/>', chain("start", "g", "end")), "g"),
        (bpmn(task("ann"), LINE, '<startEvent id="second"/>'), "p"),
        (bpmn(task("ann"), LINE, task("bob"), STOP, chain("start", "bob", "stop")), "stop"),
    ],
)
def test_a_loss_that_would_change_who_approves_stops_the_conversion(model, element):
    assert obstacles(model) == {element}


def test_one_of_several_processes_must_be_chosen():
    second = '<process id="q"><startEvent id="a"/><endEvent id="b"/>' + flow("a", "b") + "</process>"
    model = bpmn(task("ann"), LINE, after=second)
    with pytest.raises(InvalidArgument, match="p, q"):
        convert(model)
    assert converted(model, process="q").name == "q"
