"""Who is asked."""

import pytest
from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.people import Absence
from tests.support.engine import NOW, Case, KnownFacts
from tests.support.graphs import Graph, one_step

DATA = {"reviewers": ["bob", "ann"], "owner": {"id": "eve"}, "centre": "north", "amount": 500, "nobody": []}


def asked(case):
    return " ".join(task.assignee for task in case.state.tasks.values())


@pytest.mark.parametrize(
    ("rule", "people"),
    [
        ("user:bob, ann", "bob ann"),
        ("role:finance", "fay fred"),
        ("role:dept-manager,finance", "mia fay fred"),
        ("post:cfo", "cfo"),
        ("group:audit", "fay"),
        ("dept:finance", "cfo fay fred"),
        ("dept:sales", "lee"),
        ("dept-leader:sales", "lee"),
        ("dept-leader:north,finance", "mia cfo"),
        ("dept-leader:north:2", "lee"),
        ("dept-leader:north:9", "ceo"),
        ("dept-leaders:north:2", "mia lee"),
        ("dept-leaders:north,finance:3", "mia lee ceo cfo"),
        ("starter", "stu"),
        ("starter-leader", "mia"),
        ("starter-leader:2", "lee"),
        ("starter-leaders:3", "mia lee ceo"),
        ("field:reviewers", "bob ann"),
        ("field:owner.id", "eve"),
        ("field-dept-leader:centre", "mia"),
        ("field-dept-leader:centre:2", "mia lee"),
        ('expr:amount > 100 ? "ann" : "bob"', "ann"),
        ('expr:"cat, ann"', "cat ann"),
        ('expr:["cat", owner.id]', "cat eve"),
    ],
)
def test_a_rule_names_its_people_in_order_and_the_history_says_why(rule, people):
    case = Case(one_step(rule), DATA)
    assert asked(case) == people
    assert {event.rule for event in case.events("task.created")} == {rule}


def test_rules_are_united_in_order_without_duplicates_or_inactive_users():
    case = Case(one_step("fred,gone", assigneeRules=["role:finance", "group:audit", "user:ann"]))
    chosen = [(event.assignee, event.rule) for event in case.events("task.created")]
    assert chosen == [("fred", "user:fred,gone"), ("fay", "role:finance"), ("ann", "user:ann")]
    assert [(event.user, event.reason) for event in case.events("assignee.left_out")] == [("gone", "inactive")]


def test_rules_are_resolved_afresh_at_each_visit():
    case = Case(Graph().approval("A", "post:cfo").approval("B", "bob").line()).approve("cfo")
    case.facts.update("cfo", posts=())
    case.facts.update("eve", posts=("cfo",))
    assert case.do("bob", "return", target="A").open == ["A:eve"]


def choosing():
    return Graph().approval("A", "starter-choice").approval("B", "approver-choice").line()


def test_the_starter_and_an_approver_choose_people_for_later_steps():
    case = Case(choosing(), assignees={"A": ["bob", "ann"]})
    assert asked(case) == "bob ann"
    assert case.approve("ann", assignees={"B": ["cat"]}).open == ["B:cat"]
    case.do("cat", "return", target="start")
    assert case.do("stu", "resubmit", assignees={"A": ["dan"]}).open == ["A:dan"]


@pytest.mark.parametrize(
    ("assignees", "cause"),
    [
        ({"B": ["ann"]}, "'B'"),
        ({"nowhere": ["ann"]}, "nowhere"),
        ({"A": ["ghost"]}, "'ghost' is unknown"),
        ({"A": ["gone"]}, "'gone' is inactive"),
        ({"A": ["ann", "ann"]}, "twice"),
    ],
)
def test_a_choice_that_could_have_no_effect_is_refused(assignees, cause):
    with pytest.raises(InvalidArgument, match=cause):
        Case(choosing(), assignees=assignees)


@pytest.mark.parametrize(
    ("rule", "code"),
    [
        ("role:none", "NO_ASSIGNEE"),
        ("gone", "NO_ASSIGNEE"),
        ("dept-leader:none", "NO_ASSIGNEE"),
        ("starter-choice", "NO_ASSIGNEE"),
        ("field:nobody", "NO_ASSIGNEE"),
        ("field:absent", "MISSING_FIELD"),
        ("field:owner", "TYPE_MISMATCH"),
        ("expr:amount > 1", "TYPE_MISMATCH"),
    ],
)
def test_a_rule_that_gives_nobody_is_an_incident_that_says_why(rule, code):
    assert Case(one_step(rule), DATA).codes == [code]


@pytest.mark.parametrize(
    ("fallback", "result"),
    [
        ("incident", ("running", "", ["NO_ASSIGNEE"])),
        ("approve", ("approved", "", [])),
        ("reject", ("rejected", "", [])),
        ("managers", ("running", "ceo", [])),
        ("role:finance", ("running", "fay fred", [])),
        ("role:none", ("running", "", ["NO_ASSIGNEE"])),
    ],
)
def test_empty_assignee_says_what_happens_when_nobody_is_found(fallback, result):
    case = Case(one_step("gone", emptyAssignee=fallback))
    assert (case.status, asked(case), case.codes) == result


def test_a_missing_field_is_not_taken_for_an_empty_step():
    assert Case(one_step("field:absent", emptyAssignee="approve")).codes == ["MISSING_FIELD"]


@pytest.mark.parametrize(
    ("policy", "rule", "people"),
    [
        (None, "stu,ann", "ann"),
        ("exclude", "dept:north", "mia"),
        ("exclude", "starter", "stu"),
        ("allow", "stu,ann", "stu ann"),
        ("leader", "stu,ann", "mia ann"),
        ("leader", "starter", "mia"),
        ("leader", "dept:north", "mia"),
        ("leader", "ann", "ann"),
        ("skip", "stu,ann", "ann"),
    ],
)
def test_self_approval_says_what_becomes_of_the_starters_vote(policy, rule, people):
    case = Case(one_step(rule, selfApproval=policy, approvalMode="countersign" if policy else "any"))
    assert asked(case) == people
    assert [event.reason for event in case.events("task.skipped")] == ["self"] * (policy == "skip")


@pytest.mark.parametrize(
    ("rule", "settings", "skipped", "asked_now"),
    [
        ("stu", {}, ["stu"], []),
        ("stu,ann", {}, [], ["A:ann"]),
        ("stu,ann", {"approvalMode": "any"}, [], ["A:ann"]),
        ("stu,ann", {"approvalMode": "countersign", "minApprovals": 1}, [], ["A:ann"]),
        ("stu,ann", {"approvalMode": "countersign", "approveRatio": 50}, [], ["A:ann"]),
        ("stu,ann,bob", {"approvalMode": "countersign", "minApprovals": 2}, ["stu"], ["A:ann", "A:bob"]),
        ("stu,ann", {"approvalMode": "sequential"}, ["stu"], ["A:ann"]),
    ],
)
def test_the_starters_filled_in_vote_never_passes_a_step_that_others_can_decide(rule, settings, skipped, asked_now):
    case = Case(one_step(rule, selfApproval="skip", **settings))
    assert ([event.assignee for event in case.events("task.skipped")], case.open) == (skipped, asked_now)
    assert case.status == ("running" if asked_now else "approved")


@pytest.mark.parametrize("rule", ["starter", "starter-leader"])
@pytest.mark.parametrize("leaders", [(), ("stu",), ("gone",)])
def test_self_approval_leader_climbs_past_a_level_with_no_other_leader(rule, leaders):
    facts = KnownFacts()
    facts.departments["north"] = replace(facts.departments["north"], leaders=leaders)
    assert asked(Case(one_step(rule, selfApproval="leader"), facts=facts)) == "lee"


def away(**deputies):
    facts = KnownFacts()
    for user, deputy in deputies.items():
        facts.update(user, absences=(Absence("1", deputy, NOW, NOW + 1),))
    return facts


@pytest.mark.parametrize(
    ("deputies", "people"),
    [
        pytest.param({"ann": "cat"}, "cat bob", id="a deputy"),
        pytest.param({"ann": "cat", "cat": "dan"}, "dan bob", id="a chain"),
        pytest.param({"ann": "cat", "cat": "ann"}, "cat bob", id="a cycle is cut"),
        pytest.param({"ann": "cat", "cat": "dan", "dan": "cat"}, "dan bob", id="so is a later one"),
        pytest.param({"ann": "bob"}, "ann bob", id="a deputy with a vote gets no second"),
        pytest.param({"ann": "cat", "bob": "cat"}, "cat bob", id="nor does a shared deputy"),
        pytest.param({"ann": "gone"}, "ann bob", id="an inactive deputy"),
        pytest.param({"ann": "stu"}, "ann bob", id="the excluded starter"),
    ],
)
@pytest.mark.parametrize("mode", ["countersign", "sequential"])
def test_out_of_office_redirects_a_new_task_to_one_who_may_have_it(deputies, people, mode):
    assert asked(Case(one_step("ann,bob", approvalMode=mode), facts=away(**deputies))) == people


def test_a_deputy_whose_own_vote_was_filled_in_gets_no_second():
    graph = one_step("stu,ann", approvalMode="countersign", selfApproval="skip")
    assert Case(graph, facts=away(ann="stu")).open == ["A:ann"]


def test_out_of_office_covers_a_transfer_and_the_history_names_both_people():
    case = Case(one_step(), facts=away(bob="cat")).do("ann", "transfer", user="bob")
    assert (case.open, case.events("task.created")[-1].deputy_for) == (["A:cat"], "bob")


@pytest.mark.parametrize(
    "absence",
    [Absence("1", "cat", NOW + 1, NOW + 9), Absence("1", "cat", 0, NOW), Absence("1", "cat", 0, NOW + 9, ("x",))],
)
def test_out_of_office_holds_only_for_its_dates_and_definitions(absence):
    facts = KnownFacts()
    facts.update("ann", absences=(absence,))
    assert Case(one_step(), facts=facts).open == ["A:ann"]
