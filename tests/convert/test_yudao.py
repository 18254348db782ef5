import json
from decimal import Decimal
from itertools import combinations, product

import pytest

from signoff_core.model.errors import PermissionDenied
from tests.convert.models import approver, block, converted, head, node, notes, obstacles, questions, run, simple

REMINDERS = {"enable": True, "type": 1, "timeDuration": "PT6H", "maxRemindCount": 3}


def groups(*rules, inner=True):
    stated = [{"leftSide": left, "opCode": op, "rightSide": right} for left, op, right in rules]
    return {"conditionType": 2, "conditionGroups": {"and": True, "conditions": [{"and": inner, "rules": stated}]}}


def either(condition):
    return simple(block(51, head("other", None, approver("bob")), head("when", condition, approver("ann"))))


def inclusive():
    nested = block(51, head("big", "${n > 1}", approver("dan")), head("small", None), block_id="N")
    heads = (
        head("a", "${a}", approver("ann"), nested),
        head("b", "${b}", approver("bob")),
        head("c", None, approver("cat")),
    )
    return simple(block(53, *heads), approver("eve"))


@pytest.mark.parametrize(
    ("strategy", "parameter", "rule"),
    [
        (10, "1, 2", "role:1,2"),
        (10, "[249]", "role:249"),
        (20, "1", "dept:1"),
        (21, "1", "dept-leader:1"),
        (22, "1", "post:1"),
        (23, "100,101|2", "dept-leaders:100,101:2"),
        (30, "9007199254740993,2", "user:9007199254740993,2"),
        (34, None, "approver-choice"),
        (35, "", "starter-choice"),
        (36, None, "starter"),
        (37, "2", "starter-leader:2"),
        (38, 3, "starter-leaders:3"),
        (40, "1", "group:1"),
        (50, "reviewers", "field:reviewers"),
        (51, "deptField|2", "field-dept-leader:deptField:2"),
        (60, "${a gt 1 ? x : y}", "expr:a > 1 ? x : y"),
    ],
)
def test_each_candidate_strategy(strategy, parameter, rule):
    model = simple(approver("A", candidateStrategy=strategy, candidateParam=parameter))
    assert node(model, "A")["data"]["assigneeRule"] == rule


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"approveMethod": 1}, {"approvalMode": "single"}),
        ({"approveMethod": 2, "approveRatio": 67}, {"approvalMode": "countersign", "approveRatio": 67}),
        ({"approveMethod": "3"}, {"approvalMode": "any"}),
        ({"assignEmptyHandler": {"type": 1}}, {"emptyAssignee": "approve"}),
        ({"assignEmptyHandler": {"type": 3, "userIds": [1, 2]}}, {"emptyAssignee": "user:1,2"}),
        ({"assignEmptyHandler": {"type": 4, "userIds": None}}, {"emptyAssignee": "managers"}),
        ({"assignStartUserHandlerType": 3}, {"selfApproval": "leader"}),
        (
            {"timeoutHandler": REMINDERS},
            {"timeoutMinutes": 360, "timeoutAction": "remind", "maxReminders": 3},
        ),
        (
            {"timeoutHandler": {"enable": True, "type": 3, "timeDuration": "P1D", "maxRemindCount": 1}},
            {"timeoutMinutes": 1440, "timeoutAction": "reject"},
        ),
        (
            {"fieldsPermission": [{"field": name, "permission": code} for name, code in ("a1", "b2", "c3")]},
            {"fieldPermissions": {"a": "read", "b": "write", "c": "hidden"}},
        ),
        ({"type": 13}, {"actions": ["approve", "recall"]}),
    ],
)
def test_each_approver_setting(settings, expected):
    assert node(simple(approver("ann", **settings)), "ann")["data"].items() >= expected.items()


def test_an_automatic_step_keeps_none_of_the_settings_for_people():
    assert run(simple(approver("ann", approveType=2), approver("bob", approveType=3))).status == "rejected"


def test_starters_approve_their_own_requests_unless_the_model_says_otherwise():
    assert run(simple(approver("stu"))).open == ["stu:stu"]


@pytest.mark.parametrize("method", [1, 3, 4])
def test_a_dropped_starter_passes_a_step_only_when_alone(method):
    settings = {"approveMethod": method, "assignStartUserHandlerType": 2}
    assert run(simple(approver("A", "stu,ann", **settings))).open == ["A:ann"]
    assert run(simple(approver("A", "stu", **settings))).status == "approved"


def test_a_ratio_passes_at_its_share_but_one_rejection_decides():
    model = simple(approver("A", "ann,bob,cat", approveMethod=2, approveRatio=66))
    assert run(model).approve("ann").approve("bob").status == "approved"
    assert run(model).approve("ann").reject("bob").status == "rejected"


def test_a_rejection_returns_where_the_handler_says():
    case = run(simple(approver("ann", rejectHandler={"type": 2, "returnNodeId": "StartUserNode"})))
    assert case.reject("ann").open == ["StartUserNode:stu"]


def test_a_button_that_is_off_is_refused():
    case = run(simple(approver("ann", buttonsSetting=[{"id": 2, "enable": False}])))
    with pytest.raises(PermissionDenied):
        case.reject("ann")


@pytest.mark.parametrize(
    ("condition", "data", "taken"),
    [
        ("${day>3}", {"day": 4}, True),
        ("${day ge 3 and not (kind eq 'le or not')}", {"day": 3, "kind": "le or not"}, False),
        ("${var:getOrDefault(day, null) > 3}", {}, False),
        ("${var:getOrDefault(day, 5) > 3}", {}, True),
        ("${day <= var:convertByType(day, 3)}", {"day": 3}, True),
        ("${var:contains(tags, 'x')}", {"tags": ["x"]}, True),
        ("${PROCESS_START_USER_ID != 12}", {}, True),
        (groups(("金额", ">", "5000.50")), {"金额": Decimal("5000.51")}, True),
        (groups(("day", "<", "3")), {}, False),
        (groups(("kind", "!=", 'a"b')), {}, True),
        (groups(("urgent", "==", "true")), {"urgent": True}, True),
        (groups(("site", "==", "007")), {"site": "007"}, True),
        (groups(("tags", "!contain", "x")), {"tags": ["x"]}, False),
        (groups(("a", "==", "1"), ("b", "==", "1")), {"a": 1, "b": 2}, False),
        (groups(("a", "==", "1"), ("b", "==", "1"), inner=False), {"a": 1, "b": 2}, True),
    ],
)
def test_a_condition_means_what_it_did_and_the_default_comes_last(condition, data, taken):
    assert run(either(condition), data).open == (["ann:ann"] if taken else ["bob:bob"])


@pytest.mark.parametrize(("a", "b", "n"), list(product([True, False], [True, False], [1, 2])))
def test_inclusive_branches_wait_for_exactly_those_taken(a, b, n):
    case = run(inclusive(), {"a": a, "b": b, "n": n})
    taken = [user for user, on in (("ann", a), ("bob", b), ("cat", not (a or b))) if on]
    assert case.open == [f"{user}:{user}" for user in taken]
    assert case.approve(*taken, *(["dan"] if a and n > 1 else [])).open == ["eve:eve"]
    assert case.approve("eve").status == "approved"


def test_a_choice_inside_a_parallel_branch_reaches_the_join_once():
    choice = block(51, head("x", "${x}", approver("ann")), head("y", None, approver("bob")), block_id="N")
    case = run(simple(block(52, head("l", {}, choice), head("r", {}, approver("cat")), head("e", {}))), {"x": False})
    assert case.approve("bob", "cat").status == "approved"


def test_a_router_can_lead_back():
    route = {"nodeId": "ann", "conditionType": 1, "conditionExpression": "${again}"}
    writes = [{"field": "again", "permission": "2"}]
    case = run(simple(approver("ann", fieldsPermission=writes), {"id": "R", "type": 54, "routerGroups": [route]}))
    assert case.approve("ann", data={"again": True}).open == ["ann:ann"]
    assert case.approve("ann", data={"again": False}).status == "approved"


def test_delays_copies_triggers_and_children():
    child = {"calledProcessDefinitionKey": "pay", "inVariables": [{"source": "total", "target": "amount"}]}
    model = simple(
        {"id": "D", "type": 14, "delaySetting": {"delayType": 1, "delayTime": "PT10S"}},
        {"id": "C", "type": 12, "candidateStrategy": 36},
        {"id": "T", "type": 15, "triggerSetting": {"type": 1, "httpRequestSetting": {"url": "https://example.com"}}},
        {"id": "S", "type": 20, "childProcessSetting": child},
    )
    assert [node(model, each)["data"] for each in "DCTS"] == [
        {"delayMinutes": Decimal("0.166667")},
        {"recipients": ["starter"]},
        {"queue": "T"},
        {"definitionId": "pay", "inputs": {"amount": "total == null ? null : total"}},
    ]


def test_a_time_with_no_zone_takes_the_one_given_or_says_which_it_took():
    model = simple({"id": "D", "type": 14, "delaySetting": {"delayType": 2, "delayTime": "2030-01-01T09:00:00"}})
    assert "Asia/Shanghai" in notes(model, "D")
    given = converted(model, timezone="Europe/Berlin")
    assert (given.specification["settings"], given.report) == ({"timezone": "Europe/Berlin"}, [])


def test_the_models_own_settings():
    title = {"enable": True, "title": "{PROCESS_DEFINITION_NAME}: {days}"}
    model = simple(approver("A", "ann"), approver("B", "ann"), autoApprovalType=1, titleSetting=title)
    assert converted(model).specification["settings"] == {"title_template": "Leave: {days}"}
    assert run(model).approve("ann").status == "approved"


@pytest.mark.parametrize(
    ("model", "element", "word"),
    [
        (simple(approver("A", signEnable=True)), "A", "signEnable"),
        (simple(approver("A", taskCreateListener={"enable": True})), "A", "taskCreateListener"),
        (simple(approver("A", addedByAFork=1)), "A", "addedByAFork"),
        (simple(approver("A", approveType=None)), "A", "approveType"),
        (simple(approver("A", approveMethod=1)), "A", "random"),
        (simple(approver("A", approveMethod=2, approveRatio=50)), "A", "veto"),
        (simple(approver("A", timeoutHandler=REMINDERS | {"maxRemindCount": 999})), "A", "maxRemindCount is now 100"),
        (
            simple(approver("A", "boss", candidateStrategy=50, assignEmptyHandler={"type": 1})),
            "A",
            "'boss' is an empty",
        ),
        (simple(block(51, head("x", groups(("kind", "==", "1"))), head("y", None))), "x", "not the text '1'"),
        (simple(approver("A"), startUserIds=[1]), "(model)", "startUserIds"),
    ],
)
def test_what_is_changed_or_left_out_is_named(model, element, word):
    assert word in notes(model, element)


def test_every_obstacle_is_named_in_one_run():
    update = {"type": 10, "formSettings": [{"updateFormFields": {"level": 2}}]}
    model = simple(
        approver("no-parameter", candidateStrategy=21, candidateParam=None),
        approver("unknown", candidateStrategy=99),
        approver("bean", candidateStrategy=60, candidateParam="${people.find(execution)}"),
        {"id": "sets-level", "type": 15, "triggerSetting": update},
        block(51, head("ok", "${level > 1}"), head("unfilled", groups(("", "==", ""))), block_id="no-default"),
        {"id": "async", "type": 20, "childProcessSetting": {"calledProcessDefinitionKey": "x", "async": True}},
        {"id": "strange", "type": 99},
    )
    assert obstacles(model) == {"sets-level", "no-default", "async", "strange"}
    assert {each.element for each in questions(model).values()} == {"no-parameter", "unknown", "bean", "unfilled"}


def test_a_bare_tree_a_reply_and_a_tree_in_a_string_convert_alike():
    model = json.loads(inclusive())
    forms = [
        model["simpleModel"],
        {"code": 0, "data": model},
        model | {"simpleModel": json.dumps(model["simpleModel"])},
    ]
    expected = converted(inclusive()).specification
    assert [converted(b"\xef\xbb\xbf" + json.dumps(form).encode()).specification for form in forms] == [expected] * 3


def test_a_long_chain_converts():
    assert node(simple(*(approver(f"A{n}") for n in range(200))), "A199")


def test_the_layout_runs_downwards_and_no_two_steps_overlap():
    graph = converted(inclusive()).specification["body"]["graph"]
    places = {each["id"]: each for each in graph["nodes"]}
    assert all(places[edge["source"]["cell"]]["y"] < places[edge["target"]["cell"]]["y"] for edge in graph["edges"])
    assert all(a["y"] != b["y"] or abs(a["x"] - b["x"]) > a["width"] for a, b in combinations(graph["nodes"], 2))
