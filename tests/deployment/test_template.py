"""What `template.yaml` must agree with."""

import json
import re
from collections import defaultdict
from fnmatch import fnmatch

import pytest

from signoff.host import template
from signoff.host.assets import ROOT
from signoff.host.lambdas import handler_of
from signoff_core import telemetry
from signoff_core.ports.runtime import Config
from signoff_core.services.jobs.kinds import KINDS
from signoff_core.store.outbox import SHARDS

DOCUMENT = template.template()
RESOURCES = DOCUMENT["Resources"]
API_FUNCTIONS = sorted({route.function for route in template.routes()})


def variables(function):
    own = RESOURCES[template.functions()[function]]["Properties"].get("Environment", {}).get("Variables", {})
    return DOCUMENT["Globals"]["Function"]["Environment"]["Variables"] | own


def test_every_function_folder_is_in_the_template():
    assert {file.parent.name for file in ROOT.glob("functions/*/app.py")} == template.functions().keys()


@pytest.mark.parametrize("function", API_FUNCTIONS)
def test_the_gateway_and_cloudfront_lead_each_route_to_the_function_that_has_it(function):
    behaviours = RESOURCES["Distribution"]["Properties"]["DistributionConfig"]["CacheBehaviors"]
    routes = handler_of(function).routes
    assert routes
    for route in routes:
        assert template.route_for(route.method, route.path)[0].function == function, route.path
        assert any(fnmatch(route.path, behaviour["PathPattern"]) for behaviour in behaviours), route.path


def test_every_setting_is_a_parameter_with_the_same_default():
    stated = {}
    for field in Config.__struct_fields__:
        name, parameter = f"SIGNOFF_{field.upper()}", field.title().replace("_", "")
        assert json.dumps({"Ref": parameter}) in json.dumps(variables("step")[name])
        stated[name] = str(DOCUMENT["Parameters"][parameter]["Default"])
    assert Config.from_environment(stated) == Config()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_job_has_a_state_machine_that_step_may_start(kind):
    machine = variables("step")[f"SIGNOFF_JOB_{kind.upper()}"]
    assert (ROOT / RESOURCES[machine["Ref"]]["Properties"]["DefinitionUri"]).is_file()
    assert json.dumps(machine) in json.dumps(RESOURCES["StepFunction"]["Properties"]["Policies"])


@pytest.mark.parametrize("metric", ["OutboxAge", "Incidents", "Conflicts", "MailDropped"])
def test_each_metric_is_written_where_its_alarm_looks(metric, monkeypatch, capsys):
    alarm = RESOURCES[f"{metric}Alarm"]["Properties"]
    assert alarm["Dimensions"] == [{"Name": "service", "Value": variables("relay")["POWERTOOLS_SERVICE_NAME"]}]
    monkeypatch.setenv("POWERTOOLS_SERVICE_NAME", "the-stack")
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    telemetry.measure(alarm["MetricName"], 1)
    line = json.loads(capsys.readouterr().out)
    [written] = line["_aws"]["CloudWatchMetrics"]
    assert (written["Namespace"], written["Dimensions"]) == (alarm["Namespace"], [["service"]])
    assert (line["service"], written["Metrics"][0]["Name"]) == ("the-stack", metric)


def test_data_outlives_the_stack_unless_the_stack_was_never_created():
    for name in ("Table", "Bucket"):
        assert RESOURCES[name]["DeletionPolicy"] == "RetainExceptOnCreate"
        assert RESOURCES[name]["UpdateReplacePolicy"] == "Retain"
    assert RESOURCES["Table"]["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]


def test_sam_local_sets_only_variables_that_the_template_names():
    assert json.loads((ROOT / "sam-local.json").read_text())["Parameters"].keys() <= variables("tasks").keys()


def test_each_level_of_a_path_has_one_variable_name_and_no_route_is_stated_twice():
    names = defaultdict(set)
    for route in template.routes():
        for variable in re.finditer(r"\{.*?\}", route.path):
            names[route.path[: variable.start()]].add(variable[0])
    assert {level: found for level, found in names.items() if len(found) > 1} == {}
    assert len({route.key for route in template.routes()}) == len(template.routes())


def test_background_work_leaves_executions_for_the_api_in_an_account_that_has_ten():
    def default(reference):
        return DOCUMENT["Parameters"][reference["Ref"]]["Default"]

    mappings = [each["Properties"] for each in RESOURCES.values() if each["Type"] == "AWS::Lambda::EventSourceMapping"]
    queues = [each for each in mappings if "StartingPosition" not in each]
    workers = sum(default(each["ScalingConfig"]["MaximumConcurrency"]) for each in queues)
    assert workers + default(variables("jobs")["SIGNOFF_JOB_CONCURRENCY"]) + len(["relay", "sweep"]) <= 7
    # Such an account cannot reserve any.
    assert "ReservedConcurrentExecutions" not in json.dumps(DOCUMENT)


def test_the_stream_filter_takes_every_outbox_shard_and_nothing_else():
    [rule] = RESOURCES["RelaySource"]["Properties"]["FilterCriteria"]["Filters"]
    assert json.loads(rule["Pattern"])["dynamodb"]["Keys"] == {
        "pk": {"S": [{"suffix": f"|outbox|{shard}"} for shard in range(SHARDS)]},
        "sk": {"S": [{"prefix": "outbox|"}]},
    }


def test_without_cloudfront_nothing_is_left_that_needs_it():
    def without(part):
        if isinstance(part, list):
            return [without(each) for each in part]
        if not isinstance(part, dict):
            return part
        if part.get("Fn::If", [None])[0] == "HasCloudFront":
            return without(part["Fn::If"][2])
        return None if part.get("Condition") == "HasCloudFront" else {key: without(each) for key, each in part.items()}

    left = without([*RESOURCES.values(), DOCUMENT["Outputs"]])
    assert not re.search("AWS::CloudFront|Distribution", json.dumps(left))
    assert without(variables("meta"))["SIGNOFF_CONSOLE_BUCKET"] == {"Ref": "ConsoleBucket"}
    headers = RESOURCES["ConsoleHeaders"]["Properties"]["ResponseHeadersPolicyConfig"]["SecurityHeadersConfig"]
    assert variables("meta")["SIGNOFF_CONSOLE_POLICY"] == headers["ContentSecurityPolicy"]["ContentSecurityPolicy"]
