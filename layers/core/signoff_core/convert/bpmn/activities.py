"""One reader for each kind of event, activity and gateway."""

import re
from collections.abc import Callable

from signoff_core.convert import expressions, vocabulary, workers
from signoff_core.convert.bpmn import dialect, people, quorum, timers
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import APPROVAL, CHOICE, END, INCLUSIVE, PARALLEL, PASSAGE, START, Step
from signoff_core.convert.yudao import approver
from signoff_core.convert.yudao.automatic import USUAL_ZONE
from signoff_core.model.messages import msg

_LOOP = "multiInstanceLoopCharacteristics"
_SETS_VARIABLE = re.compile(r"""setVariable(?:Local)?\(\s*['"](\w+)""")


def read_element(reading: Reading, element: Element, step: Step) -> None:
    if element.child("standardLoopCharacteristics") or (element.child(_LOOP) and element.tag != "userTask"):
        raise Unsupported(msg("convert.repeats"))
    if element.tag not in READERS:
        raise Unsupported(msg("convert.no_counterpart", tag=excerpt(element.tag)))
    READERS[element.tag](reading, element, step)


def read_code(reading: Reading, element: Element) -> None:
    """No code runs here, so something else must set the variables that it would have."""
    sketch = reading.sketch
    for listener in (*element.extensions("taskListener"), *element.extensions("executionListener")):
        code = people.code_of(listener)
        sketch.lost_writes += [(element.id, name) for name in _SETS_VARIABLE.findall(code)]
        sketch.report.dropped(element.id, msg("convert.listener_dropped", tag=listener.tag, code=excerpt(code)))
    for name, tag, attribute in (("inputOutput", "outputParameter", "name"), ("ioMapping", "output", "target")):
        for mapping in element.extensions(name) if element.tag != "callActivity" else ():
            sketch.lost_writes += [(element.id, output.get(attribute)) for output in mapping.descendants(tag)]
            sketch.report.left_out(element.id, [name])


def _start(reading: Reading, event: Element, step: Step) -> None:
    step.shape = START
    for trigger in event.triggers:
        reading.sketch.report.dropped(event.id, msg("convert.start_trigger", tag=trigger.tag))


def _end(reading: Reading, event: Element, step: Step) -> None:
    step.shape = END
    for trigger in event.triggers:
        if trigger.tag in ("errorEventDefinition", "cancelEventDefinition"):
            step.data["outcome"] = "rejected"
            reading.sketch.report.changed(event.id, msg("convert.error_end", tag=trigger.tag))
        elif trigger.tag != "terminateEventDefinition":
            reading.sketch.report.dropped(event.id, msg("convert.end_trigger", tag=trigger.tag))


def _user_task(reading: Reading, task: Element, step: Step) -> None:
    sketch = reading.sketch
    # Zeebe's marker only says that the engine itself keeps the task.
    task.extensions("userTask")
    if dialect.is_initiator(task):
        step.shape = PASSAGE
    elif dialect.is_yudao(task):
        attached = reading.boundaries[task.id]
        timeout = next((b for b in attached if timers.is_timer(b) and b.setting("timeoutHandlerType")), None)
        if timeout:
            attached.remove(timeout)
        approver.make_approval(sketch, step, dialect.approver_of(task, timeout), reading.envelope)
        sketch.report.left_out(task.id, ["signEnable"] if task.setting("signEnable") == "true" else [])
    else:
        loop = task.child(_LOOP)
        _make_plain_task(step, people.assignees(reading, task, loop))
        step.data |= quorum.stated_or_asked(sketch, task, loop) if loop else {}
        if skip := task.setting("skipExpression"):
            step.data |= expressions.skip_condition(sketch, task.id, skip, reading.initiator)


def _make_plain_task(step: Step, rules: list[str]) -> None:
    step.shape, step.plain = APPROVAL, True
    step.fills_in = people.is_starter(rules) or vocabulary.is_filling_in(step.title)
    step.data |= {"assigneeRule": rules[0]} if len(rules) == 1 else {"assigneeRules": rules}
    # These engines let starters do their own tasks.
    step.data["selfApproval"] = "allow"


def _unspecified_task(reading: Reading, task: Element, step: Step) -> None:
    """An engine passes such a task by, but in a model that was only drawn it may be the approval."""
    if vocabulary.is_deciding(step.title):
        suggested = people.lane_choice(reading, task) | {"skip": msg("convert.choice_skip")}
        answer = reading.sketch.questions.assignee(task.id, msg("convert.looks_like_approval"), suggested)
        if answer != "skip":
            _make_plain_task(step, [answer] if answer else [])
            return
    _passage(reading, task, step)


def _service_task(reading: Reading, task: Element, step: Step) -> None:
    if dialect.is_yudao(task):
        task.setting("delegateExpression")
        approver.make_copy(reading.sketch, step, dialect.approver_of(task))
        return
    attached = reading.boundaries[task.id]
    timed = len(attached) == 1 and timers.is_timer(attached[0])
    # yudao's delay: a timer with no way out of its own moves the task on.
    if task.tag == "receiveTask" and timed and not reading.sketch.leaving(attached[0].id):
        timers.make_timer(reading.sketch, step, attached.pop(), USUAL_ZONE)
        return
    topic = task.setting("topic") or next((each.get("type") for each in task.extensions("taskDefinition")), "")
    workers.hand_to_worker(reading.sketch, step, topic or task.id, msg("convert.the_element", tag=task.tag))
    result = task.setting("resultVariable") or task.setting("resultVariableName")
    result = result or next((each.get("resultVariable") for each in task.extensions("calledDecision")), "")
    step.outputs = list(dict.fromkeys(filter(None, (result, *_SETS_VARIABLE.findall(task.child_text("script"))))))
    # In Zeebe, a task with output mappings hands on their targets and nothing else.
    mapped = [output.get("target") for each in task.extensions("ioMapping") for output in each.descendants("output")]
    step.outputs = list(dict.fromkeys(name.partition(".")[0] for name in mapped if name)) or step.outputs


def _call(reading: Reading, call: Element, step: Step) -> None:
    def pairs(tag: str) -> list[tuple[str | None, str | None]]:
        stated = [each for each in call.extensions(tag) if not each.get("businessKey")]
        return [(each.get("source") or each.get("sourceExpression"), each.get("target")) for each in stated]

    if any(each.get("variables") for each in call.extensions("out")):
        raise Unsupported(msg("convert.child_returns_all"))
    everything = call.setting("inheritVariables") == "true" or any(e.get("variables") for e in call.extensions("in"))
    key = call.get("calledElement") or next((each.get("processId") for each in call.extensions("calledElement")), "")
    workers.call_child(reading.sketch, step, key, None if everything else pairs("in") or None, pairs("out"))


def _catch(reading: Reading, event: Element, step: Step) -> None:
    if not timers.is_timer(event):
        raise Unsupported(msg("convert.waits_for_event"))
    timers.make_timer(reading.sketch, step, event, "UTC")


def _passage(reading: Reading, element: Element, step: Step) -> None:
    step.shape = PASSAGE
    if any(trigger.tag not in ("messageEventDefinition", "signalEventDefinition") for trigger in element.triggers):
        raise Unsupported(msg("convert.throws_event"))
    reading.sketch.report.dropped(element.id, msg("convert.passes_on", tag=element.tag))


def _shaped(shape: str) -> Callable[[Reading, Element, Step], None]:
    return lambda _, __, step: setattr(step, "shape", shape)


READERS: dict[str, Callable[[Reading, Element, Step], None]] = {
    "startEvent": _start,
    "endEvent": _end,
    "userTask": _user_task,
    **dict.fromkeys(("serviceTask", "sendTask", "scriptTask", "businessRuleTask", "receiveTask"), _service_task),
    **dict.fromkeys(("task", "manualTask"), _unspecified_task),
    "intermediateThrowEvent": _passage,
    "callActivity": _call,
    "intermediateCatchEvent": _catch,
    "exclusiveGateway": _shaped(CHOICE),
    "parallelGateway": _shaped(PARALLEL),
    "inclusiveGateway": _shaped(INCLUSIVE),
    "subProcess": _shaped(PASSAGE),
}
