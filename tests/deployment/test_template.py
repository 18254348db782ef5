"""What `template.yaml` must agree with."""

import json
from fnmatch import fnmatch

import pytest

from signoff.host import template
from signoff.host.assets import ROOT
from signoff.host.lambdas import handler_of
from signoff_core import telemetry
from signoff_core.ports.runtime import Config
from signoff_core.services.jobs.kinds import KINDS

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


@pytest.mark.parametrize("metric", ["OutboxAge", "Incidents", "Conflicts"])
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


def test_data_outlives_the_stack():
    for name in ("Table", "Bucket"):
        assert RESOURCES[name]["DeletionPolicy"] == RESOURCES[name]["UpdateReplacePolicy"] == "Retain"
    assert RESOURCES["Table"]["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]


def test_sam_local_sets_only_variables_that_the_template_names():
    assert json.loads((ROOT / "sam-local.json").read_text())["Parameters"].keys() <= variables("tasks").keys()
