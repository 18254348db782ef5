"""The drawer edits every key, and writes only those that have an effect."""

import pytest
from playwright.sync_api import expect

from signoff_core.process.nodes import SHAPES
from signoff_core.process.rules import FORMS
from tests.browser.designing import Designer, choose, stored

pytestmark = pytest.mark.browser

# Some keys rule others out, so a shape may need several nodes to state them all.
EVERY_KEY = [
    ("wf-end", {"outcome": "rejected"}),
    (
        "wf-approval",
        {
            "approveType": "human",
            "assigneeRule": "user:omar",
            "assigneeRules": [form.example for form in FORMS.values()],
            "eligible": ["post:cfo"],
            "eligibleWhen": "$approver.attributes.limit > 0",
            "approvalMode": "countersign",
            "minApprovals": 2,
            "veto": True,
            "emptyAssignee": "role:legal",
            "selfApproval": "skip",
            "repeatApprover": "skip",
            "rejectPolicy": "end",
            "timeoutMinutes": 90,
            "timeoutAction": "escalate",
            "escalateTo": "post:cfo",
            "fieldPermissions": {"amount": "hidden"},
            "formDefinitionId": "review",
            "skipWhen": {"field": "amount", "op": "<", "value": 5},
            "actions": ["approve", "reject"],
            "commentRequired": True,
            "onEnter": "a",
            "onApproved": "b",
            "onRejected": "c",
        },
    ),
    (
        "wf-approval",
        {
            "approvalMode": "countersign",
            "approveRatio": 50,
            "timeoutMinutes": 1,
            "maxReminders": 2,
            "reauthenticate": True,
        },
    ),
    ("wf-cc", {"recipients": ["starter"], "formDefinitionId": "review", "fieldPermissions": {"amount": "read"}}),
    ("wf-timer", {"delayMinutes": 5}),
    ("wf-timer", {"targetTime": "2030-01-31T09:00:00+01:00"}),
    ("wf-subprocess", {"definitionId": "leave", "version": 1, "inputs": {"days": "1"}, "outputs": {"a": "days"}}),
    (
        "wf-task",
        {"queue": "accounts", "maxAttempts": 2, "retryDelaySeconds": 0, "leaseSeconds": 60, "outputField": "r"},
    ),
    ("wf-timer", {"delayMinutes": "amount * 2", "calendar": "office"}),
    (
        "wf-approval",
        {
            "assigneeRules": ["user:lina"],
            "calendar": "office",
            "deadlines": [
                {"after": "2 workdays", "action": "remind"},
                {"after": "9 days", "action": "escalate", "to": "post:cfo"},
            ],
        },
    ),
]


def unconnected(*nodes):
    cells = [
        {"id": f"n{n}", "shape": shape, "x": 0, "y": 80 * n, "data": {"title": f"n{n}", **data}}
        for n, (shape, data) in enumerate(nodes)
    ]
    return {"nodes": cells, "edges": []}


def saved_data(designer, demo, code):
    designer.save()
    return [
        {key: value for key, value in node["data"].items() if key != "title"}
        for node in stored(demo, code)["definitionJson"]["nodes"]
    ]


def test_every_key_and_rule_that_the_server_takes_has_a_control_and_looking_changes_none(visit, demo):
    accepted = {(shape, key) for shape, kind in SHAPES.items() for key in kind.__struct_encode_fields__}
    assert {(shape, key) for shape, data in EVERY_KEY for key in data} == accepted
    designer = Designer.on(visit, demo, "every-key", unconnected(*EVERY_KEY))
    for n in range(len(EVERY_KEY)):
        designer.node(f"n{n}").click()
        expect(designer.field("Title")).to_have_value(f"n{n}")
        expect(designer.drawer.get_by_role("alert")).to_have_count(0)

    designer.node("n1").click()
    expect(designer.field("Kind of rule")).to_have_count(len(FORMS) + 3)
    # A rule that the picker does not know is shown as its text.
    expect(designer.drawer.locator(".ant-select-selection-item", has_text=":")).to_have_count(0)
    assert saved_data(designer, demo, "every-key") == [data for _, data in EVERY_KEY]


def test_a_choice_removes_the_keys_that_it_leaves_without_effect(visit, demo):
    designer = Designer.on(visit, demo, "effects", unconnected(("wf-approval", {"colour": "red"})))
    designer.node("n0").click()
    designer.button("Remove colour").click()
    designer.button("Add people").click()
    choose(designer.field("Kind of rule"), "Department leader")
    choose(designer.field("Who"), "Finance")
    designer.drawer.get_by_label("At level").fill("2")
    choose(designer.field("When there are several"), "Everyone, at the same time")
    designer.field("Approvals needed").fill("2")
    designer.button("Time limit").click()
    designer.field("Time to decide").fill("1.5")
    choose(designer.field("When it runs out"), "Approve")
    people = {"assigneeRules": ["dept-leader:finance:2"], "timeoutMinutes": 90}
    stated = people | {"approvalMode": "countersign", "minApprovals": 2, "timeoutAction": "approve"}
    assert saved_data(designer, demo, "effects") == [stated]

    choose(designer.field("When there are several"), "One decides")
    choose(designer.field("When it runs out"), "Remind")
    assert saved_data(designer, demo, "effects") == [people]
    choose(designer.field("Decided by"), "Approve automatically")
    assert saved_data(designer, demo, "effects") == [{"approveType": "auto-approve"}]


def test_the_grid_and_a_saved_expression_fill_in_a_step(visit, demo):
    text = 'amount > 100 ? "grace" : "sofia"'
    assert demo.post("/v1/expressions", {"name": "by-size", "expression": text}).data
    schema = {"type": "object", "properties": {"amount": {"type": "number", "title": "Amount"}}}
    options = {"input_type": {"kind": "OBJECT", "schema": schema}}
    designer = Designer.on(visit, demo, "grid", unconnected(("wf-approval", {})), options=options)
    designer.node("n0").click()
    designer.button("Add people").click()
    choose(designer.field("Kind of rule"), "Expression")
    choose(designer.field("Use a saved expression"), "by-size")
    designer.button("Form and field permissions").click()
    designer.field("Amount: Must fill").check()
    expected = {"assigneeRules": [f"expr:{text}"], "fieldPermissions": {"amount": "required"}}
    assert saved_data(designer, demo, "grid") == [expected]


def test_the_settings_panel_writes_the_rest_of_the_specification(visit, demo):
    schema = {"type": "object", "properties": {"total": {"type": "number", "title": "Total"}}}
    assert demo.post("/v1/forms", {"name": "totals", "schema": schema}).data
    designer = Designer.on(visit, demo, "options", unconnected(("wf-approval", {}), ("wf-approval", {})))
    for name in ("Settings", "Controls for audit", "Time and failures", "Result", "Add a set of steps", "Add people"):
        designer.button(name).click()
    designer.field("Time limit for a whole request").fill("2")
    designer.field("Time zone").fill("Berlin")
    for label, option in (
        ("Time zone", "Europe/Berlin"),
        ("What the starter fills in", "A stored form"),
        ("A stored form", "totals"),
        ("Insert a field", "Total"),
        ("Material fields", "Only the fields"),
        ("Fields to pick", "Total"),
        ("Kind of rule", "The starter"),
        ("Steps that need different people", "n0"),
        ("Steps that need different people", "n1"),
        ("When a step fails", "End the request"),
        ("Result", "The data"),
        ("Field of the result", "Total"),
    ):
        choose(designer.field(label), option)
    designer.save()
    output = {"kind": "REFERENCE", "reference": {"source": "data", "path": ["total"]}}
    assert stored(demo, "options")["options"] == {
        "input_type": {"kind": "OBJECT", "form": "totals"},
        "timeout_ms": 7_200_000,
        "failure_policy": "FAIL",
        "settings": {
            "timezone": "Europe/Berlin",
            "title_template": "{total}",
            "material_fields": ["total"],
            "separation": {"exclude": ["starter"], "distinct": [["n0", "n1"]]},
        },
        "body": {"output": output, "output_type": {"kind": "NUMBER"}},
    }
