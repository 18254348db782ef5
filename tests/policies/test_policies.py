import pytest

from signoff_core.checks import check_specification
from signoff_core.checks.policies.proof import Prover
from signoff_core.model.specification import Frozen, FrozenForm
from tests.policies.runs import replay
from tests.support.engine import Case
from tests.support.graphs import REJECTED, Graph

SCHEMA = {
    "type": "object",
    "required": ["amount"],
    "properties": {
        "amount": {"type": "number", "minimum": 0},
        "urgent": {"type": "boolean", "default": False},
        "note": {},
    },
}
EDITS_AMOUNT = {"fieldPermissions": {"amount": "write"}}


def purchase(test="amount >= 50000", manager=None, cfo=None, accounts=None):
    """start → manager → size → (CFO) → accounts → end."""
    graph = Graph().approval("manager", "mia", **manager or {}).node("size", "condition")
    graph.approval("CFO", "cfo", **cfo or {}).approval("accounts", "fay", **accounts or {})
    graph.chain("start", "manager", "size", "accounts", "end").chain("CFO", "accounts")
    return graph.edge("size", "CFO", condition=test, order=1)


def specified(graph, when="amount >= 50000", schema=SCHEMA, **settings):
    """No field is material unless a test says so, which leaves edits for the proof to find."""
    policy = {"name": "Large", "when": when, "require": ["CFO"]}
    return graph.specification(schema=schema, settings={"policies": [policy], "material_fields": [], **settings})


def problems(graph, **keys):
    return check_specification(specified(graph, **keys)).problems


def breach_of(graph, **keys):
    """The one problem, having seen its counterexample reach the engine's own last guard."""
    report = check_specification(specified(graph, **keys))
    [problem] = report.problems
    assert (problem.code, problem.node_id) == ("POLICY_BREACH", "CFO")
    breach = Prover(report.process).fault(report.process.policies[0].when.tree, "CFO")
    assert [incident.code for incident in replay(specified(graph, **keys), breach).incidents] == ["POLICY"]
    return problem


@pytest.mark.parametrize("schema", [SCHEMA, None])
@pytest.mark.parametrize("test", ["amount >= 50000", "amount > 40000", "amount / 1000 >= 50 || urgent"])
def test_a_gateway_at_least_as_wide_as_the_policy_proves_it(test, schema):
    assert problems(purchase(test), schema=schema) == []


def test_a_threshold_that_is_off_by_its_boundary_is_shown():
    problem = breach_of(purchase("amount > 50000"))
    assert problem.sample == {"amount": 50000, "urgent": False}
    assert problem.path == ["start", "manager", "size", "accounts", "end"]


def test_the_starter_is_an_input_too():
    problem = breach_of(purchase("amount >= 50000 && $starter.department != 'hq'"))
    assert 'department is "hq"' in problem.message


@pytest.mark.parametrize(
    ("cfo", "words"),
    [
        ({"skipWhen": "urgent"}, "skipWhen"),
        ({"timeoutMinutes": 60, "timeoutAction": "approve"}, "timeoutAction"),
        ({"emptyAssignee": "approve"}, "emptyAssignee"),
        ({"selfApproval": "skip"}, "selfApproval"),
        ({"repeatApprover": "skip"}, "repeatApprover"),
        ({"repeatApprover": "skip-adjacent"}, "repeatApprover"),
        ({"approveType": "auto-approve"}, "approveType"),
    ],
)
def test_every_way_of_passing_without_a_person_is_a_breach(cfo, words):
    graph = purchase(cfo=cfo)
    if "approveType" in cfo:
        del graph.nodes[4]["data"]["assigneeRule"]
    if "repeatApprover" in cfo:
        graph.nodes[2]["data"]["assigneeRule"] = "user:cfo"
    problem = breach_of(graph)
    assert "CFO" in problem.path
    assert words in problem.message


@pytest.mark.parametrize(
    "cfo",
    [
        {"skipWhen": "amount < 50000"},
        {"timeoutMinutes": 60, "timeoutAction": "escalate", "escalateTo": "user:ceo", "eligible": ["user:cfo,ceo"]},
        {"timeoutMinutes": 60, "timeoutAction": "reject"},
        {"rejectPolicy": "return:manager"},
        EDITS_AMOUNT,
    ],
)
def test_what_still_needs_a_person_is_no_breach(cfo):
    assert problems(purchase("amount > 100", cfo=cfo)) == []


def test_a_rejection_counts_against_the_policy_only_if_it_can_still_end_approved():
    assert problems(purchase().edge("CFO", "end", edgeType=REJECTED)) == []
    assert problems(purchase().edge("CFO", "manager", edgeType=REJECTED)) == []
    assert "Rejected edge" in breach_of(purchase().edge("CFO", "accounts", edgeType=REJECTED)).message
    breach_of(purchase().node("done", "end", outcome="approved").edge("CFO", "done", edgeType=REJECTED))


def test_a_join_keeps_a_rejection_unless_a_decision_has_followed_it():
    def graph(shape, **data):
        drawn = Graph().approval("CFO", "cfo").parallel("fork", "join").node("B", shape, **data)
        drawn.chain("start", "CFO", "end").edge("CFO", "fork", edgeType=REJECTED)
        return drawn.chain("fork", "B", "join", "end").chain("fork", "join")

    assert problems(graph("cc", recipients=["user:bob"])) == []
    breach_of(graph("approval", assigneeRule="user:bob"))


def test_an_edit_before_the_gateway_is_harmless_and_one_after_it_is_a_breach():
    assert problems(purchase(manager=EDITS_AMOUNT)) == []
    assert problems(purchase(accounts={"fieldPermissions": {"note": "write", "amount": "read"}})) == []
    problem = breach_of(purchase(accounts=EDITS_AMOUNT))
    assert problem.sample["amount"] < 50000
    assert """'accounts' changes {"amount":50000}""" in problem.message


def test_a_step_form_edits_its_fields():
    frozen = Frozen({"f": FrozenForm("f", 1, {"properties": {"amount": {"type": "number"}}})})
    report = check_specification(specified(purchase(accounts={"formDefinitionId": "f"})), frozen)
    assert [problem.code for problem in report.problems] == ["POLICY_BREACH"]


@pytest.mark.parametrize(
    ("shape", "data"),
    [
        ("task", {"queue": "q", "outputField": "amount"}),
        ("subprocess", {"definitionId": "d", "outputs": {"amount": "amount"}}),
    ],
)
def test_workers_and_children_edit_too(shape, data):
    graph = purchase()
    graph.nodes[5] |= {"shape": f"wf-{shape}", "data": data}
    breach_of(graph)
    assert problems(graph, material_fields=["amount"]) == []


@pytest.mark.parametrize("stated", [True, False])
def test_a_material_field_may_be_edited_late_because_the_request_starts_over(stated):
    specification = specified(purchase(accounts=EDITS_AMOUNT), material_fields=["amount"])
    if not stated:
        del specification["settings"]["material_fields"]
    assert check_specification(specification).problems == []
    case = Case(specification, {"amount": 10}).approve("mia").approve("fay", data={"amount": 60000})
    assert case.approve("mia").open == ["CFO:cfo"]


def test_a_fork_runs_every_branch_and_one_branch_can_edit_under_another():
    def graph(**legal):
        drawn = Graph().parallel("fork", "join").approval("legal", "lee", **legal).approval("CFO", "cfo")
        drawn.node("size", "condition").node("merge", "condition").chain("start", "fork", "legal", "join", "end")
        drawn.chain("fork", "size", "merge", "join").chain("CFO", "merge")
        return drawn.edge("size", "CFO", condition="amount >= 50000", order=1)

    assert problems(graph()) == []
    assert "'legal' changes" in breach_of(graph(**EDITS_AMOUNT)).message


def test_an_edit_that_a_return_leaves_behind_is_not_proved_away():
    graph = Graph().node("size", "condition").approval("CFO", "cfo").approval("manager", "mia")
    graph.node("hurry", "condition").chain("start", "size", "manager", "hurry", "end").chain("CFO", "end")
    graph.approval("buyer", "bob", fieldPermissions={"amount": "write", "urgent": "write"}).chain("buyer", "CFO")
    graph.edge("size", "CFO", condition="amount >= 50000", order=1).edge("hurry", "buyer", condition="urgent", order=1)
    [problem] = problems(graph)
    assert problem.code == "POLICY_UNPROVED"
    assert "material_fields" in problem.message

    case = Case(specified(graph), {"amount": 1, "urgent": True}).approve("mia")
    case.approve("bob", data={"amount": 60000, "urgent": False}).act("cfo", "return", target="manager")
    assert [incident.code for incident in case.approve("mia").incidents] == ["POLICY"]


def test_what_holds_but_cannot_be_proved_is_refused_too():
    [problem] = problems(purchase("amount * amount >= 2500000000"))
    assert problem.code == "POLICY_UNPROVED"


def test_a_proof_may_rest_on_fields_that_the_policy_does_not_name():
    graph = Graph().node("first", "condition").node("second", "condition").approval("CFO", "cfo")
    graph.chain("start", "first", "second", "end").chain("CFO", "end")
    graph.edge("first", "CFO", condition="urgent", order=1).edge("second", "CFO", condition="!urgent", order=1)
    assert problems(graph) == []


def test_a_policy_that_never_applies_is_a_warning():
    report = check_specification(specified(purchase(), when="amount < 0"))
    assert (report.problems, [warning.code for warning in report.warnings]) == ([], ["DEAD_POLICY"])


def many_choices(last_test):
    graph = Graph().approval("CFO", "cfo").node("G80", "condition").edge("start", "G0")
    for n in range(80):
        graph.node(f"G{n}", "condition").approval(f"A{n}", "ann").chain(f"A{n}", f"G{n + 1}").chain(
            f"G{n}", f"G{n + 1}"
        )
        graph.edge(f"G{n}", f"A{n}", condition=f"flag{n % 40} && amount > {n}", order=1)
    return graph.edge("G80", "CFO", condition=last_test, order=1).chain("G80", "end").chain("CFO", "end")


def test_eighty_choices_in_a_row_are_not_searched_route_by_route():
    assert problems(many_choices("amount >= 50000"), schema=None) == []
    assert breach_of(many_choices("amount > 50000"), schema=None).sample["amount"] == 50000


def many_branches(**last):
    graph = Graph().parallel("fork", "join").chain("start", "fork").chain("join", "end")
    for n in range(30):
        person, test = ("CFO", "amount >= 50000") if n == 15 else (f"A{n}", f"flag{n} || amount > {n}")
        graph.node(f"G{n}", "condition").approval(person, f"u{n}").approval(f"B{n}", f"v{n}", **last if n == 29 else {})
        graph.chain("fork", f"G{n}", f"B{n}", "join").chain(person, f"B{n}").edge(
            f"G{n}", person, condition=test, order=1
        )
    return graph


def test_thirty_branches_are_not_searched_in_every_order():
    assert problems(many_branches(), schema=None) == []
    assert "'B29' changes" in breach_of(many_branches(**EDITS_AMOUNT), schema=None).message
