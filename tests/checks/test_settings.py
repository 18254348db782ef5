import pytest

from signoff_core.checks import check_specification
from tests.checks.sketch import check, found, sketch

COUNTERSIGN = {"approvalMode": "countersign", "assigneeRule": "user:ann,bob"}
TIMEOUT = {"timeoutMinutes": 60}

REFUSED = [
    ("A", {"assigneeRule": None}, "MISSING_SETTING", "assigneeRule"),
    ("A", {"assigneeRule": None, "assigneeRules": []}, "MISSING_SETTING", "assigneeRule"),
    ("A", {"assigneeRule": "boss:me"}, "INVALID_SETTING", "assigneeRule"),
    ("A", {"approvalMode": "all", "minApprovals": 2}, "INVALID_SETTING", "approvalMode"),
    ("A", {"minApprovals": 1}, "NO_EFFECT", "minApprovals"),
    ("A", {"veto": True}, "NO_EFFECT", "veto"),
    ("A", {"approvalMode": "sequential", "approveRatio": 50}, "NO_EFFECT", "approveRatio"),
    ("A", COUNTERSIGN | {"minApprovals": 1, "approveRatio": 50}, "CONFLICTING_SETTINGS", "approveRatio"),
    ("A", {"approvalMode": "all"}, "INVALID_SETTING", "any, countersign, sequential, single"),
    ("A", {"fieldPermissions": {"a": "edit"}}, "INVALID_SETTING", "hidden, read, required, write"),
    ("A", {"rejectPolicy": "back"}, "INVALID_SETTING", "edge, end, forbid, return:<node id>"),
    ("A", {"emptyAssignee": "skip"}, "INVALID_SETTING", "incident, approve, reject, managers"),
    ("A", {"timeoutAction": "approve"}, "NO_EFFECT", "timeoutAction"),
    ("A", {"maxReminders": 2}, "NO_EFFECT", "maxReminders"),
    ("A", TIMEOUT | {"escalateTo": "user:ceo"}, "NO_EFFECT", "escalateTo"),
    ("A", TIMEOUT | {"timeoutAction": "escalate"}, "MISSING_SETTING", "escalateTo"),
    ("A", TIMEOUT | {"timeoutAction": "approve", "maxReminders": 2}, "NO_EFFECT", "maxReminders"),
    ("A", {"rejectPolicy": "edge"}, "MISSING_EDGE", "rejectPolicy"),
    ("A", {"rejectPolicy": "forbid", "onRejected": "tell"}, "NO_EFFECT", "onRejected"),
    ("A", {"rejectPolicy": "forbid", "emptyAssignee": "reject"}, "CONFLICTING_SETTINGS", "emptyAssignee"),
    ("A", TIMEOUT | {"rejectPolicy": "forbid", "timeoutAction": "reject"}, "CONFLICTING_SETTINGS", "timeoutAction"),
    ("A", {"rejectPolicy": "forbid", "actions": ["approve", "reject"]}, "NO_EFFECT", "reject"),
    ("A", {"rejectPolicy": "return:S", "actions": ["approve"]}, "NO_EFFECT", "rejectPolicy"),
    ("A", {"actions": ["reject"]}, "CONFLICTING_SETTINGS", "approve"),
    ("A", {"approvalMode": "any", "actions": ["approve", "claim"]}, "NO_EFFECT", "claim"),
    ("A", {"actions": ["approve", "resolve"]}, "NO_EFFECT", "resolve"),
    ("A", {"actions": ["approve", "resubmit"]}, "NO_EFFECT", "resubmit"),
    ("O", {"assigneeRule": "user:ann"}, "NO_EFFECT", "assigneeRule"),
    ("O", TIMEOUT, "NO_EFFECT", "timeoutMinutes"),
    ("O", {"onRejected": "tell"}, "NO_EFFECT", "onRejected"),
    ("O", {"rejectPolicy": "end"}, "NO_EFFECT", "rejectPolicy"),
    ("N", {"onApproved": "tell"}, "NO_EFFECT", "onApproved"),
    ("N", {"skipWhen": "x == 1"}, "NO_EFFECT", "skipWhen"),
    ("N", {"rejectPolicy": "forbid"}, "CONFLICTING_SETTINGS", "approveType"),
    ("C", {"recipients": []}, "MISSING_SETTING", "recipients"),
    ("T", {"delayMinutes": None}, "MISSING_SETTING", "delayMinutes"),
    ("T", {"targetTime": "2030-01-01T00:00:00Z"}, "CONFLICTING_SETTINGS", "targetTime"),
    ("T", {"delayMinutes": None, "targetTime": "next Monday"}, "INVALID_SETTING", "targetTime"),
    ("T", {"delayMinutes": None, "targetTime": "2030-01-01T09:00"}, "INVALID_SETTING", "settings.timezone"),
    ("P", {"definitionId": None}, "MISSING_SETTING", "definitionId"),
    ("W", {"queue": None}, "MISSING_SETTING", "queue"),
    ("W", {"maxAttempts": 1, "retryDelaySeconds": 60}, "NO_EFFECT", "retryDelaySeconds"),
]

ACCEPTED = [
    ("A", {"approvalMode": "single", "approveType": "human", "formDefinitionId": None, "x-colour": "red"}),
    ("A", COUNTERSIGN | {"minApprovals": 2}),
    ("A", COUNTERSIGN | {"assigneeRules": ["role:finance"], "minApprovals": 5}),
    ("A", TIMEOUT | {"timeoutAction": "escalate", "escalateTo": "starter-leader"}),
    ("A", TIMEOUT | {"timeoutAction": "approve", "actions": ["reject"]}),
    ("A", TIMEOUT | {"timeoutAction": "reject", "actions": ["approve"], "onRejected": "tell"}),
    ("A", {"rejectPolicy": "forbid", "actions": ["approve", "delegate", "claim", "release"]}),
    ("A", {"rejectPolicy": "return:S"}),
    ("O", {"onEnter": "a", "onApproved": "b"}),
    ("N", {"rejectPolicy": "end", "onRejected": "b"}),
    ("W", {"maxAttempts": 1, "retryDelaySeconds": 0}),
]


@pytest.mark.parametrize(("node", "settings", "code", "named"), REFUSED)
def test_a_setting_that_is_missing_or_would_do_nothing_is_named(node, settings, code, named):
    (problem,) = check(f"S>{node}>E", **{node: settings}).problems
    assert (problem.code, problem.node_id) == (code, node)
    assert named in problem.message


@pytest.mark.parametrize(("node", "settings"), ACCEPTED)
def test_settings_that_all_have_an_effect_publish(node, settings):
    assert check(f"S>{node}>E", **{node: settings}).problems == []


def test_a_quorum_above_the_people_named_is_a_warning_since_a_manager_can_assign_more():
    report = check("S>A>E", A=COUNTERSIGN | {"assigneeRules": ["user:bob"], "minApprovals": 3})
    assert (report.problems, found(report.warnings)) == ([], [("TOO_FEW_ASSIGNEES", "A")])


@pytest.mark.parametrize("policy", ["end", "forbid", "return:S"])
def test_a_rejected_edge_that_the_policy_overrides_is_refused(policy):
    assert found(check("S>A>E A!X", A={"rejectPolicy": policy}).problems) == [("NO_EFFECT", "A_X")]


@pytest.mark.parametrize("target", ["gone", "C", "O", "A1", "A3", "E"])
def test_a_return_goes_to_the_start_or_a_person_on_every_route(target):
    report = check("S>C>O>G>A1,A2 A1>A2>A3>E", A2={"rejectPolicy": f"return:{target}"})
    assert found(report.problems) == [("INVALID_RETURN", "A2")]


def test_a_return_into_a_joined_branch_is_refused():
    assert found(check("S>F>A1,A2>J>A3>E", A3={"rejectPolicy": "return:A1"}).problems) == [("INVALID_RETURN", "A3")]


@pytest.mark.parametrize(("zone", "codes"), [("Europe/Berlin", []), ("Mars/Base", ["INVALID_SETTING"])])
def test_a_local_time_needs_a_real_zone(zone, codes):
    document = sketch("S>T>E", T={"delayMinutes": None, "targetTime": "2030-01-01T09:00"})
    report = check_specification(document | {"settings": {"timezone": zone}})
    assert [problem.code for problem in report.problems] == codes
