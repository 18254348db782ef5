import pytest

from tests.migration.moves import line, move, refusal
from tests.support.engine import Case
from tests.support.graphs import Graph, forked

SCHEMA = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number"}}}
POLICY = {"schema": SCHEMA, "settings": {"policies": [{"name": "Big", "when": "amount >= 100", "require": ["cfo"]}]}}
WRITES = {"fieldPermissions": {"amount": "write"}}


def gated(**first):
    """A, then the CFO for a large amount, then Z."""
    graph = Graph().approval("A", "ann", **first).node("G", "condition").approval("cfo", "cfo").approval("Z", "bob")
    return (
        graph.chain("start", "A", "G", "Z", "end").edge("G", "cfo", condition="amount >= 100", order=1).edge("cfo", "Z")
    )


def test_a_waiting_step_needs_a_counterpart_of_its_own_kind():
    case = Case(line("A:ann"))
    assert refusal(case, line("X:ann")) == [("NO_COUNTERPART", "A")]
    assert refusal(case, Graph().node("T", "timer", delayMinutes=1).line(), {"A": "T"}) == [("OTHER_KIND", "A")]
    assert refusal(case, Graph().node("A", "approval", approveType="auto-approve").line()) == [("OTHER_KIND", "A")]


def test_a_join_that_could_never_fill_is_refused():
    assert refusal(Case(line("A:ann")), forked()) == [("DEADLOCK", "join")]


def test_two_branches_cannot_be_mapped_onto_one_line():
    ((code, _),) = refusal(Case(forked()).approve("sam"), line("S:sam", "A:ann", "B:bob", "C:cat"))
    assert code == "RUNS_TWICE"


def test_a_quorum_that_can_no_longer_be_met_is_refused():
    case = Case(line("A:ann,bob,cat", A={"approvalMode": "countersign", "minApprovals": 2})).reject("ann")
    assert refusal(case, line("A:ann,bob,cat", A={"approvalMode": "countersign"})) == [("QUORUM", "A")]


def test_data_must_fit_the_new_input_type():
    assert refusal(Case(line("A:ann"), {"amount": "many"}), line("A:ann"), schema=SCHEMA) == [("DATA_MISMATCH", None)]


def test_a_request_older_than_the_new_timeout_is_refused():
    assert refusal(Case(line("A:ann")).pass_minutes(2), line("A:ann"), timeout_ms=60_000) == [("TIMEOUT", None)]


def test_a_request_cannot_land_beyond_a_step_that_a_new_policy_requires_of_it():
    large, small = (Case(line("A:ann", "Z:bob"), {"amount": amount}).approve("ann") for amount in (100, 99))
    assert refusal(large, gated(), **POLICY) == [("POLICY_BREACH", "cfo")]
    assert move(small, gated(), **POLICY).approve("bob").status == "approved"


def test_a_request_before_the_gateway_moves_and_meets_the_policy_whatever_is_edited():
    case = move(Case(line("A:ann", "Z:bob"), {"amount": 1}), gated(**WRITES), **POLICY)
    assert case.approve("ann", data={"amount": 500}).open == ["cfo:cfo"]


def test_a_small_request_is_refused_if_it_could_still_grow_unseen():
    new = Graph().approval("cfo", "cfo").approval("Z", "bob", **WRITES).line()
    loose = POLICY["settings"] | {"material_fields": []}
    assert refusal(Case(line("Z:bob"), {"amount": 1}), new, settings=loose) == [("POLICY_BREACH", "cfo")]


def test_a_small_request_that_was_moved_past_a_required_step_starts_over_when_it_grows():
    new = Graph().approval("cfo", "cfo").approval("Z", "bob", **WRITES).line()
    assert (
        move(Case(line("Z:bob"), {"amount": 1}), new, **POLICY).approve("bob", data={"amount": 2}).status == "approved"
    )
    assert move(Case(line("Z:bob"), {"amount": 1}), new, **POLICY).approve("bob", data={"amount": 500}).open == [
        "cfo:cfo"
    ]


@pytest.mark.parametrize("approvers", [(), ("ann",)], ids=["waiting", "passed"])
def test_a_holder_or_voter_whom_the_new_version_does_not_make_eligible_is_refused(approvers):
    case = Case(line("A:ann", "Z:bob")).approve(*approvers)
    assert refusal(case, line("A:fay", "Z:bob", A={"eligible": ["role:finance"]})) == [("NOT_ELIGIBLE", "A")]


def test_a_request_is_refused_if_a_return_would_lead_it_round_the_policy():
    new = Graph().approval("B", "cat").node("G", "condition").approval("cfo", "cfo").approval("Z", "bob")
    new.chain("start", "G", "B", "Z", "end").edge("G", "cfo", condition="amount >= 100", order=1).edge("cfo", "Z")
    case = Case(line("B:cat", "cfo:cfo", "Z:bob"), {"amount": 100}).approve("cat", "cfo")
    assert refusal(case, new, **POLICY) == [("POLICY_BREACH", "cfo")]


@pytest.mark.parametrize("approvers", [(), ("ann",)], ids=["waiting", "passed"])
def test_another_persons_step_cannot_be_passed_off_as_the_required_one(approvers):
    case = Case(line("A:ann", "Z:bob"), {"amount": 100})
    assert refusal(case.approve(*approvers), gated(), {"A": "cfo"}, **POLICY) == [("POLICY_BREACH", "cfo")]


def test_the_required_approval_counts_when_its_rule_is_only_reworded():
    case = Case(line("A:ann", "boss:post:cfo", "Z:bob"), {"amount": 100}).approve("ann", "cfo")
    assert move(case, gated(), {"boss": "cfo"}, **POLICY).approve("bob").status == "approved"


def test_what_the_old_versions_policy_is_owed_cannot_be_escaped():
    def large():
        return Case(gated(), {"amount": 100}, **POLICY)

    assert refusal(large(), line("A:ann", "Z:bob")) == [("POLICY_BREACH", "cfo")]
    assert refusal(large(), line("A:ann", "Z:bob"), {"cfo": "Z"}) == [("POLICY_BREACH", "cfo")]
    assert refusal(large(), line("cfo:cfo", "A:ann", "Z:bob")) == [("POLICY_BREACH", "cfo")]
    assert move(large(), line("A:ann", "cfo:cfo")).approve("ann").open == ["cfo:cfo"]
    assert move(large().approve("ann", "cfo"), line("A:ann", "Z:bob")).open == ["Z:bob"]
    assert move(Case(gated(), {"amount": 1}, **POLICY), line("A:ann", "Z:bob")).open == ["A:ann"]


@pytest.mark.parametrize(
    ("separation", "nodes"),
    [({"distinct": [["A", "C"]]}, ["C"]), ({"exclude": ["user:bob"]}, ["B"]), ({"exclude": ["user:ann"]}, ["A", "C"])],
)
def test_tasks_held_and_decisions_made_must_meet_the_new_separation(separation, nodes):
    graph = line("A:ann", "B:bob", "C:ann")
    case = Case(graph).approve("ann", "bob")
    assert refusal(case, graph, settings={"separation": separation}) == [("SEPARATION", node) for node in nodes]


def test_an_added_signer_and_the_starter_are_bound_too():
    graph = line("A:ann")
    case = Case(graph)
    case.act("ann", "add-signers", users=["dan"], position="before")
    assert refusal(case, graph, settings={"separation": {"exclude": ["user:dan"]}}) == [("SEPARATION", "A")]
    own = Case(line("A:stu,ann", A={"selfApproval": "allow"}))
    assert refusal(own, line("A:stu,ann")) == [("SEPARATION", "A")]


@pytest.mark.parametrize("material", [{"material_fields": ["amount"]}, {}], ids=["stated", "every field"])
def test_an_approval_from_before_a_change_to_a_newly_material_field_is_refused_until_it_is_given_again(material):
    graph = line("A:ann", "B:bob", "C:cat", B=WRITES)
    case = (
        Case(graph, {"amount": 1}, settings={"material_fields": []}).approve("ann").approve("bob", data={"amount": 2})
    )
    assert refusal(case, graph, settings=material) == [("MATERIAL_CHANGE", "A")]
    case.act("cat", "return", target="A")
    assert move(case.approve("ann"), graph, settings=material).open == ["B:bob"]
