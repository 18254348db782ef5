"""A step that everyone must sign does not shrink, and the other defaults on who is asked."""

import msgspec
import pytest

from signoff_core.checks import check_specification
from signoff_core.model.errors import PermissionDenied
from tests.support.engine import Case, KnownFacts
from tests.support.graphs import Graph, one_step

EVERYONE = [
    {"approvalMode": "sequential"},
    {"approvalMode": "countersign"},
    {"approvalMode": "countersign", "approveRatio": 100},
]
POLICY = {"policies": [{"name": "Always", "when": "1 < 2", "require": ["A"]}]}


def company(inactive=(), **leaders):
    facts = KnownFacts()
    for user in inactive:
        facts.update(user, active=False)
    for name, users in leaders.items():
        facts.departments[name] = msgspec.structs.replace(facts.departments[name], leaders=users)
    return facts


def asked(case):
    return [task.assignee for task in case.state.tasks.values()]


@pytest.mark.parametrize("mode", EVERYONE)
@pytest.mark.parametrize(
    ("rule", "step", "keys"),
    [
        ("fay,cfo", {}, {"facts": company(["cfo"])}),
        ("fay,nobody", {}, {}),
        ("fay,cfo", {}, {"starter": "cfo"}),
        ("fay,cfo", {}, {"settings": {"separation": {"exclude": ["post:cfo"]}}}),
        ("fay,cfo", {"eligible": ["role:finance"]}, {}),
        ("fay,ceo", {"selfApproval": "leader"}, {"starter": "ceo"}),
        ("gone", {"emptyAssignee": "approve"}, {}),
        ("field:signers", {}, {"data": {"signers": ["fay", "gone"]}}),
        ("starter-choice", {}, {"assignees": {"A": ["fay", "stu"]}}),
        ("starter-leaders:3", {}, {"facts": company(["lee"])}),
        ("dept-leaders:north:2", {}, {"facts": company(["mia"])}),
    ],
)
def test_losing_a_signer_is_a_failure(mode, rule, step, keys):
    case = Case(one_step(rule, **mode, **step), **keys)
    assert (case.codes, asked(case)) == (["SIGNER_MISSING"], [])


@pytest.mark.parametrize(
    ("rule", "step", "keys", "people"),
    [
        ("starter-leaders:3", {}, {"starter": "mia"}, ["lee", "ceo"]),
        ("starter-leaders:3", {}, {"facts": company(sales=())}, ["mia", "ceo"]),
        ("starter-leaders:9", {}, {}, ["mia", "lee", "ceo"]),
        ("starter-leaders:3", {}, {"facts": company(sales=("mia",))}, ["mia", "ceo"]),
        ("starter-leaders:3", {}, {"facts": company(sales=("gone", "dan"))}, ["mia", "dan", "ceo"]),
        ("fay,cfo", {"selfApproval": "leader"}, {"starter": "cfo"}, ["fay", "ceo"]),
        ("fay,cfo", {"selfApproval": "skip"}, {"starter": "cfo"}, ["fay"]),
        ("role:finance", {}, {"starter": "fay"}, ["fred"]),
        ("fay,fred,gone", {"approvalMode": "countersign", "minApprovals": 2}, {}, ["fay", "fred"]),
    ],
)
def test_what_is_no_loss(rule, step, keys, people):
    case = Case(one_step(rule, **{"approvalMode": "sequential"} | step), **keys)
    assert (case.codes, asked(case)) == ([], people)


@pytest.mark.parametrize("rule", ["starter-leaders:3", "dept-leaders:north:3", "field-dept-leader:unit:3"])
def test_several_levels_of_leaders_sign_in_turn_unless_a_mode_is_stated(rule):
    case = Case(one_step(rule), {"unit": "north"})
    assert [case.open, case.approve("mia").open, case.approve("lee").open] == [["A:mia"], ["A:lee"], ["A:ceo"]]
    assert case.approve("ceo").status == "approved"
    assert Case(one_step(rule, approvalMode="single"), {"unit": "north"}).approve("mia").status == "approved"


def test_a_visit_that_was_opened_in_single_mode_keeps_it():
    case = Case(one_step("starter-leaders:3", approvalMode="single"))
    case.process = Case(one_step("starter-leaders:3")).process
    assert case.approve("lee").status == "approved"


def test_an_unused_fallback_or_escalation_does_not_lift_the_starters_exclusion():
    escalating = {"timeoutMinutes": 5, "timeoutAction": "escalate", "escalateTo": "starter"}
    for settings in ({"emptyAssignee": "starter"}, escalating):
        case = Case(one_step("role:finance", **settings), starter="fay")
        assert case.open == ["A:fred"]
        with pytest.raises(PermissionDenied, match="started this request"):
            case.act("fred", "transfer", user="fay")
    alone = Case(one_step("role:finance", emptyAssignee="starter"), starter="fay", facts=company(["fred"]))
    assert alone.approve("fay").status == "approved"


def test_a_skipping_starter_is_not_asked_after_a_return_either():
    case = Case(Graph().approval("A", "stu,ann", selfApproval="skip").approval("B", "bob").line()).approve("ann")
    assert case.do("bob", "return", target="A").open == ["A:ann"]


def test_a_signer_alongside_rejects_the_adders_vote_and_no_other():
    case = Case(one_step("ann,bob,cat", approvalMode="countersign", minApprovals=2))
    case.do("ann", "add-signers", users=["dan", "eve"], position="alongside").approve("ann").reject("dan")
    assert [(e.assignee, e.actor, e.follows_signer) for e in case.events("task.rejected")] == [
        ("dan", "dan", False),
        ("ann", "dan", True),
    ]
    assert (case.open, case.approve("bob", "cat").status) == (["A:bob", "A:cat"], "approved")


def test_a_department_tree_gives_its_sub_departments_too():
    assert sorted(asked(Case(one_step("dept-tree:sales"), starter="ann"))) == ["lee", "mia", "stu"]
    assert asked(Case(one_step("dept:sales"), starter="ann")) == ["lee"]
    assert asked(Case(one_step("mia,ann", eligible=["dept-tree:hq"]))) == ["mia"]
    assert asked(Case(one_step("mia,ann"), settings={"separation": {"exclude": ["dept:sales"]}})) == ["ann"]


def test_the_leader_who_replaces_the_starter_is_eligible_at_a_required_step():
    step = one_step("post:cfo", selfApproval="leader")
    assert Case(step, starter="cfo", settings=POLICY).approve("ceo").status == "approved"
    with pytest.raises(PermissionDenied, match="not eligible"):
        Case(step, settings=POLICY).act("cfo", "transfer", user="mia")


OPEN_ENDED = [
    {"assigneeRule": "post:cfo", "timeoutMinutes": 5, "timeoutAction": "escalate", "escalateTo": "user:dan"},
    {"assigneeRule": "role:none", "emptyAssignee": "user:dan"},
    {"assigneeRule": "role:none", "emptyAssignee": "managers"},
]


@pytest.mark.parametrize(
    "step",
    OPEN_ENDED
    + [{"assigneeRule": rule} for rule in ("field:who", "field-dept-leader:who", 'expr:"ann"', "starter-choice")],
)
def test_publishing_asks_who_is_eligible_where_a_required_step_can_bring_in_others(step):
    def codes(settings, **more):
        drawn = Graph().node("A", "approval", **step, **more).line().specification(settings=settings)
        return [problem.message_id for problem in check_specification(drawn).problems]

    assert (codes(POLICY), codes(POLICY, eligible=["post:cfo"]), codes({})) == (["authority.needs_eligible"], [], [])


@pytest.mark.parametrize("step", OPEN_ENDED)
def test_in_a_published_version_an_ineligible_escalation_or_fallback_is_an_incident(step):
    case = Case(Graph().node("A", "approval", **step).line(), settings=POLICY).pass_minutes(6)
    assert (case.codes, asked(case)) == (["NO_ASSIGNEE"], [])


def test_naming_someone_ineligible_does_not_set_off_an_automatic_approval():
    step = one_step("field:who", eligible=["role:finance"], emptyAssignee="approve")
    assert Case(step, {"who": "dan"}).codes == ["NO_ASSIGNEE"]
