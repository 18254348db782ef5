import json
import random
from xml.etree import ElementTree

import pytest

from signoff_core.convert import convert
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, SignoffError
from tests.convert import test_bpmn, test_yudao
from tests.convert.models import approver, block, bpmn, chain, flow, head, simple, task
from tests.packages.mutation import mutated

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
RICH = {
    "approveMethod": 2,
    "approveRatio": 50,
    "timeoutHandler": {"enable": True, "type": 1, "timeDuration": "PT1H", "maxRemindCount": 2},
    "rejectHandler": {"type": 2, "returnNodeId": "StartUserNode"},
    "assignEmptyHandler": {"type": 3, "userIds": [1]},
    "buttonsSetting": [{"id": 3, "enable": False}],
    "fieldsPermission": [{"field": "a", "permission": "2"}],
}
TREES = [
    test_yudao.inclusive(),
    simple(
        approver("A", **RICH),
        block(51, head("x", test_yudao.groups(("a", ">", "1"))), head("y", None, approver("B"))),
        {"id": "D", "type": 14, "delaySetting": {"delayType": 2, "delayTime": "2030-01-01T09:00:00"}},
        {"id": "R", "type": 54, "routerGroups": [{"nodeId": "A", "conditionType": 1, "conditionExpression": "${a}"}]},
        {"id": "S", "type": 20, "childProcessSetting": {"calledProcessDefinitionKey": "pay"}},
        titleSetting={"enable": True, "title": "{a}"},
        autoApprovalType=1,
    ),
]
INNER = '<subProcess id="s"><startEvent id="in"/><endEvent id="out"/><task id="t"/>' + chain("in", "t", "out")
DIAGRAMS = [
    test_bpmn.inclusive('default="split-cat"'),
    test_bpmn.decided("${approved}", "${!approved}", '<f:formProperty id="approved" type="boolean"/>'),
    test_bpmn.looped("${nrOfCompletedInstances >= 2}"),
    bpmn(
        task("ann"),
        INNER,
        "</subProcess>",
        chain("start", "s", "ann", "end"),
        test_bpmn.boundary(),
        flow("late", "end"),
    ),
]
TAGS = ["task", "userTask", "startEvent", "endEvent", "subProcess", "boundaryEvent", "receiveTask"]
TAGS += [f"{kind}Gateway" for kind in ("exclusive", "parallel", "inclusive")]


def rewired(diagram, chance):
    root = ElementTree.fromstring(diagram)
    for _ in range(chance.randint(1, 3)):
        parent, element = chance.choice(
            [(parent, child) for parent in root.iter() for child in parent] or [(root, root)]
        )
        ids = ["", "StartUserNode", *(each.get("id", "") for each in root.iter())]
        move = chance.random()
        if move < 0.15 and element is not root:
            parent.remove(element)
        elif move < 0.5:
            element.tag = element.tag.partition("}")[0] + "}" + chance.choice(TAGS)
        elif element.attrib:
            element.set(chance.choice(list(element.attrib)), chance.choice(ids))
    return ElementTree.tostring(root)


def outcome(source):
    """Anything but a conversion or a refusal is raised."""
    try:
        return 200 if exact.dumps(convert(source)) else None
    except SignoffError as refusal:
        return refusal.status if exact.dumps([refusal.message, refusal.details]) else None


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"", "neither a yudao model"),
        (b"\xff\x00", "neither a yudao model"),
        ("{", "not valid JSON"),
        ("[]", "not a yudao model"),
        ('{"nodes": [], "edges": []}', "not a yudao model"),
        ('{"simpleModel": null}', "empty"),
        ("<html/>", "not BPMN"),
        (bpmn(), "no process"),
        (f'<!DOCTYPE d [<!ENTITY e0 "ha">{LAUGHS}]><d>&e9;</d>', "entities"),
        ('<!DOCTYPE d [<!ENTITY e SYSTEM "absent.txt">]><d>&e;</d>', "entities"),
        ('{"childNode":' * 100_000 + "1" + "}" * 100_000, "nested too deeply"),
        ("<a>" * 200_000, "limit of 100,000 elements"),
        (bpmn(*(flow("start", f"n{n}") for n in range(2001))), "limit of 2,000"),
        (b" " * (4 * 1024 * 1024 + 1), "limit of 4 MiB"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_model_is_refused_with_the_cause(source, message):
    with pytest.raises(InvalidArgument, match=message):
        convert(source)


def test_an_unknown_time_zone_is_refused():
    with pytest.raises(InvalidArgument, match="not a time zone"):
        convert(simple(), timezone="Mars/Olympus")


@pytest.mark.parametrize("seed", range(3))
def test_no_damage_to_a_simple_model_is_a_traceback(seed):
    chance = random.Random(seed)
    found = {outcome(json.dumps(mutated(json.loads(chance.choice(TREES)), chance))) for _ in range(250)}
    assert found == {200, 400, 422}


@pytest.mark.parametrize("seed", range(3))
def test_no_damage_to_a_bpmn_model_is_a_traceback(seed):
    chance = random.Random(seed)
    assert {outcome(rewired(chance.choice(DIAGRAMS), chance)) for _ in range(400)} == {200, 400, 422}
