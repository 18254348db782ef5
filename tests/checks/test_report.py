import pytest

from benchmarks import publish_check
from signoff_core.checks import check_specification, references
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.problems import Analysis
from signoff_core.model.specification import normalise_specification
from tests.checks.sketch import check, sketch


def test_a_specification_without_a_graph_has_nothing_to_count():
    body = {"output_type": {"kind": "STRING"}, "output": {"kind": "REFERENCE", "reference": {"source": "input"}}}
    report = check_specification({"schema_version": 1, "input_type": {"kind": "STRING"}, "body": body})
    assert (report.problems, report.warnings, report.analysis) == ([], [], Analysis(0, 0, 0, []))


def test_what_x6_writes_publishes_unchanged(samples):
    graph = exact.parse_strict((samples / "x6-tojson.json").read_bytes())
    report = check_specification(normalise_specification(sketch("") | {"body": {"graph": graph}}))
    assert (report.problems, report.analysis) == ([], Analysis(3, 1, 0, []))
    assert [warning.code for warning in report.warnings] == ["MISSING_FIELD"]


def test_a_document_that_is_no_specification_is_refused_outright():
    with pytest.raises(InvalidArgument, match="input_type"):
        check_specification({"schema_version": 1, "body": {}})


def test_every_kind_of_problem_is_reported_together():
    document = sketch("S>G>A1,A2>J>E", A1={"colour": 1}, G_A2={"condition": "G == 1", "order": 1})
    document["settings"] = {"title_template": "{$starter.age}", "separation": {"distinct": [["A1"]]}}
    codes = {problem.code for problem in check_specification(document).problems}
    assert codes == {"UNKNOWN_KEY", "DEADLOCK", "CONDITION_GAP", "UNKNOWN_FIELD", "NO_EFFECT"}


def test_a_policy_is_proved_only_for_a_graph_that_can_run():
    settings = {"settings": {"policies": [{"name": "always", "when": "true", "require": ["A1"]}]}}
    for text, code in [("S>G>A1,A2>E", "POLICY_BREACH"), ("S>G>A1,A2>J>E", "DEADLOCK")]:
        assert [problem.code for problem in check_specification(sketch(text) | settings).problems] == [code]


@pytest.mark.parametrize(
    ("text", "steps", "concurrency"),
    [
        ("S>A1>A2>E A2!A1", 2, 1),
        ("S>G>A1,A2>E", 3, 1),
        ("S>F1>A1,A2>J1>F2>A3,A4,A5>J2>E", 9, 3),
        ("S>F1>A1,F2 F2>A2,A3>J2>J1 A1>J1>E", 7, 3),
        ("S>G>F1,F2 F1>A1,A2>E F2>A3,A4,A5>E", 8, 3),
        ("S>F>A1,A2,A3>C>E", 7, 3),
    ],
)
def test_the_analysis_bounds_steps_and_concurrency(text, steps, concurrency):
    analysis = check(text).analysis
    assert (analysis.steps, analysis.max_concurrency) == (steps, concurrency)


def test_the_analysis_adds_up_attempts_and_sorts_queues():
    analysis = check("S>W1>W2>W3>E", W1={"queue": "z", "maxAttempts": 5}).analysis
    assert (analysis.max_task_attempts, analysis.queues) == (11, ["jobs", "z"])


def test_references_list_what_the_store_must_look_up():
    document = sketch("S>A>C>W>P>E", A={"formDefinitionId": "review"}, C={"formDefinitionId": "order"})
    used = references(check_specification(document | {"input_type": {"kind": "OBJECT", "form": "order"}}).process)
    assert (used.queues, used.forms) == ({"jobs": ["W"]}, {"order": [None, "C"], "review": ["A"]})
    assert used.subprocesses["P"].definition_id == "child"


def test_the_benchmark_graph_is_as_large_as_its_budget_says():
    report = check_specification(publish_check.specification())
    assert (report.problems, len(report.process.nodes), report.analysis.max_concurrency) == ([], 200, 30)
