import random
from collections import Counter

from signoff_core.checks import check_specification
from signoff_core.checks.policies.proof import Prover
from signoff_core.conditions import holds
from tests.policies.random_graphs import some_specification, some_tangle
from tests.policies.runs import replay, wander


def person_approved(case, node_id):
    """By the history alone: whether the node's last visit had a person's approval and ended approved."""
    kinds = [event.type for entry in case.history for event in entry.events if event.node_id == node_id]
    last_visit = kinds[::-1][: kinds[::-1].index("node.entered")] if kinds else []
    return {"task.approved", "node.approved"} <= set(last_visit)


def assert_replays(specification, process, problem, seed):
    when, required = process.policies[0].when.tree, problem.node_id
    breach = Prover(process).fault(when, required)
    assert problem.sample == breach.start.data
    case = replay({**specification, "settings": {**specification["settings"], "policies": []}}, breach)
    assert case.status == "approved", (seed, case.incidents)
    assert {event.node_id for event in case.events("node.entered")} == set(problem.path), seed
    assert holds(when, case.run().scope()), seed
    assert not person_approved(case, required), seed


def judge_policy(seed, draw=some_specification, runs=12):
    rng = random.Random(seed)
    specification = draw(rng)
    report = check_specification(specification)
    if any(not problem.code.startswith("POLICY") for problem in report.problems):
        return Counter(unsound=1)
    if report.problems:
        [problem] = report.problems
        if problem.code == "POLICY_BREACH":
            assert_replays(specification, report.process, problem, seed)
        return Counter([problem.code])
    counts, [required] = Counter(proved=1), report.process.policies[0].nodes
    for case in (wander(report.process, rng) for _ in range(runs)):
        assert "POLICY" not in [incident.code for incident in case.incidents], seed
        if case.status == "approved" and holds(report.process.policies[0].when.tree, case.run().scope()):
            assert person_approved(case, required), seed
            counts.update(bound=1, returned=bool(case.events("instance.returned")))
    return counts


def test_no_approved_request_breaks_a_published_policy_and_every_counterexample_replays():
    counts = sum(map(judge_policy, range(300)), Counter())
    assert counts["proved"] > 50
    assert counts["bound"] > 150
    assert counts["returned"] > 30
    assert counts["POLICY_BREACH"] > 50
    assert counts["POLICY_UNPROVED"] < 10


def test_the_same_holds_on_graphs_with_no_structure():
    counts = sum((judge_policy(seed, some_tangle) for seed in range(300)), Counter())
    assert counts["proved"] > 30
    assert counts["POLICY_BREACH"] > 10
