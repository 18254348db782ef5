"""One reader for each kind of event, activity and gateway."""

import re
from collections.abc import Callable

from signoff_core.conditions import to_text
from signoff_core.convert import workers
from signoff_core.convert.bpmn import dialect, people, timers
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.quorum import mode_of
from signoff_core.convert.bpmn.reading import INCLUSIVE, PASSAGE, Reading
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import APPROVAL, CHOICE, END, PARALLEL, START, Step
from signoff_core.convert.yudao import approver
from signoff_core.convert.yudao.automatic import USUAL_ZONE

_LOOP = "multiInstanceLoopCharacteristics"
_PICKS_PEOPLE = re.compile(r"assign|candidate|owner|approver|identitylink", re.IGNORECASE)
_SETS_VARIABLE = re.compile(r"""setVariable(?:Local)?\(\s*['"](\w+)""")


def read_element(reading: Reading, element: Element, step: Step) -> None:
    if element.child("standardLoopCharacteristics") or (element.child(_LOOP) and element.tag != "userTask"):
        raise Unsupported("It repeats, which only a user task can")
    if element.tag not in READERS:
        raise Unsupported(f"A {element.tag} has no counterpart")
    READERS[element.tag](reading, element, step)


def read_code(reading: Reading, element: Element) -> None:
    """No code runs here, so what it would have done to the request must not matter."""
    sketch = reading.sketch
    for listener in (*element.extensions("taskListener"), *element.extensions("executionListener")):
        code = " ".join([*(value for key, value in listener.xml.items() if key != "event"), listener.text])
        sketch.lost_writes += [(element.id, name) for name in _SETS_VARIABLE.findall(code)]
        what = f"Its {listener.tag} on {listener.get('event') or 'every event'}"
        if listener.tag == "taskListener" and listener.get("event") != "complete" and _PICKS_PEOPLE.search(code):
            sketch.report.blocked(element.id, f"{what} is code that deals with who gets the task")
        else:
            sketch.report.dropped(element.id, f"{what} does not run. Make sure that it did not choose approvers")
    for name, tag, attribute in (("inputOutput", "outputParameter", "name"), ("ioMapping", "output", "target")):
        for mapping in element.extensions(name) if element.tag != "callActivity" else ():
            sketch.lost_writes += [(element.id, output.get(attribute)) for output in mapping.descendants(tag)]
            sketch.report.left_out(element.id, [name])


def _start(reading: Reading, event: Element, step: Step) -> None:
    step.shape = START
    for trigger in event.triggers:
        reading.sketch.report.dropped(event.id, f"Its {trigger.tag}: a request starts when someone starts it")


def _end(reading: Reading, event: Element, step: Step) -> None:
    step.shape = END
    for trigger in event.triggers:
        if trigger.tag in ("errorEventDefinition", "cancelEventDefinition"):
            step.data["outcome"] = "rejected"
            reading.sketch.report.changed(event.id, f"Its {trigger.tag} ends the request as rejected")
        elif trigger.tag != "terminateEventDefinition":
            reading.sketch.report.dropped(event.id, f"Its {trigger.tag}: subscribe to the request's last event instead")


def _user_task(reading: Reading, task: Element, step: Step) -> None:
    sketch = reading.sketch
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
        step.shape = APPROVAL
        reading.plain_tasks.append(task.id)
        loop = task.child(_LOOP)
        rules = [people.looped_rule(reading, task, loop)] if loop else people.rules_of(reading, task)
        step.data |= {"assigneeRule": rules[0]} if len(rules) == 1 else {"assigneeRules": rules}
        step.data |= mode_of(loop) if loop else {}
        # These engines let starters do their own tasks.
        step.data["selfApproval"] = "allow"
        if skip := task.setting("skipExpression"):
            step.data["skipWhen"] = to_text(reading.translate(task.id, skip))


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
    workers.hand_to_worker(reading.sketch, step, topic or task.id, f"The {task.tag}")
    if result := task.setting("resultVariable") or task.setting("resultVariableName"):
        step.data["outputField"] = result
        reading.sketch.read[result] = None
    reading.sketch.lost_writes += [(task.id, name) for name in _SETS_VARIABLE.findall(task.child_text("script"))]


def _call(reading: Reading, call: Element, step: Step) -> None:
    def pairs(tag: str) -> list[tuple[str | None, str | None]]:
        stated = [each for each in call.extensions(tag) if not each.get("businessKey")]
        return [(each.get("source") or each.get("sourceExpression"), each.get("target")) for each in stated]

    if any(each.get("variables") for each in call.extensions("out")):
        raise Unsupported("It takes back all of the child's variables; list those that the parent needs")
    everything = call.setting("inheritVariables") == "true" or any(e.get("variables") for e in call.extensions("in"))
    key = call.get("calledElement") or next((each.get("processId") for each in call.extensions("calledElement")), "")
    workers.call_child(reading.sketch, step, key, None if everything else pairs("in") or None, pairs("out"))


def _catch(reading: Reading, event: Element, step: Step) -> None:
    if not timers.is_timer(event):
        raise Unsupported("It waits for something other than a timer")
    timers.make_timer(reading.sketch, step, event, "UTC")


def _passage(reading: Reading, element: Element, step: Step) -> None:
    step.shape = PASSAGE
    if any(trigger.tag not in ("messageEventDefinition", "signalEventDefinition") for trigger in element.triggers):
        raise Unsupported("It throws an event that changes the route")
    reading.sketch.report.dropped(element.id, f"The {element.tag} waits for nobody, so the request goes straight on")


def _shaped(shape: str) -> Callable[[Reading, Element, Step], None]:
    return lambda _, __, step: setattr(step, "shape", shape)


READERS: dict[str, Callable[[Reading, Element, Step], None]] = {
    "startEvent": _start,
    "endEvent": _end,
    "userTask": _user_task,
    **dict.fromkeys(("serviceTask", "sendTask", "scriptTask", "businessRuleTask", "receiveTask"), _service_task),
    **dict.fromkeys(("task", "manualTask", "intermediateThrowEvent"), _passage),
    "callActivity": _call,
    "intermediateCatchEvent": _catch,
    "exclusiveGateway": _shaped(CHOICE),
    "parallelGateway": _shaped(PARALLEL),
    "inclusiveGateway": _shaped(INCLUSIVE),
    "subProcess": _shaped(PASSAGE),
}
