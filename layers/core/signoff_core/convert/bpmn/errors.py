"""Error boundary events, as the route that a failed or refused activity takes."""

from signoff_core.conditions import tree
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import CHOICE, PASSAGE, WORK, Step, field_name
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType


def is_error(event: Element) -> bool:
    return [trigger.tag for trigger in event.triggers] == ["errorEventDefinition"]


def catch_thrown(reading: Reading, end: Element) -> bool:
    """Lead an error end to the nearest boundary event that catches its error. False if none does."""
    sketch, container, code = reading.sketch, reading.containers.get(end.id), _code(reading, end)
    while container is not None:
        catchers = [event for event in reading.catchers.get(container, ()) if _code(reading, event) in (code, "")]
        if catchers:
            catcher = max(catchers, key=lambda event: _code(reading, event))
            sketch.steps[end.id].shape = PASSAGE
            sketch.report.withdraw(end.id)
            sketch.link(end.id, catcher.id).verdict = False
            sketch.report.changed(catcher.id, msg("convert.error_became_route", end=sketch.report.title_of(end.id)))
            return True
        container = reading.containers.get(container)
    return False


def route_errors(reading: Reading) -> None:
    """Call it once each activity has one way out."""
    sketch = reading.sketch
    for activity_id, events in reading.catchers.items():
        activity = sketch.steps[activity_id]
        if reading.elements[activity_id].tag != "subProcess":
            with sketch.report.about(events[0].id):
                (_branch_on_code if activity.shape == WORK else _reject_to)(reading, activity, events)


def _branch_on_code(reading: Reading, worker: Step, events: list[Element]) -> None:
    """A worker reports an error by completing with its code, which a choice after the step tests."""
    sketch, name = reading.sketch, field_name(worker.id, "error")
    choice = sketch.invent(f"{worker.id}_failed", CHOICE, "Error?")
    for onward in sketch.leaving(worker.id):
        onward.lead_from(choice.id)
        onward.default = True
    sketch.link(worker.id, choice.id)
    worker.outputs.append(name)
    sketch.protect(name)
    reported = tree.Compare("!=", tree.Field((name,)), tree.NULL)
    # An event that names no error catches the rest, so it is tried last.
    for event in sorted(events, key=lambda event: not _code(reading, event)):
        code, link = _code(reading, event), sketch.link(choice.id, event.id)
        matches = tree.Compare("==", tree.Field((name,)), tree.Const(code))
        link.condition, link.verdict = tree.Logic("and", (reported, matches)) if code else reported, False
        sketch.report.changed(event.id, msg("convert.error_became_output", field=name, code=code or "error"))
    if all(_code(reading, event) for event in events):
        sketch.declared[name] |= {"type": "string", "enum": list({_code(reading, event): None for event in events})}


def _reject_to(reading: Reading, activity: Step, events: list[Element]) -> None:
    """A person raises the error by rejecting the task, and a child by being rejected."""
    sketch = reading.sketch
    if len(events) > 1 or activity.shape == PASSAGE or activity.data.get("rejectPolicy"):
        raise Unsupported(msg("convert.errors_not_told_apart"))
    for onward in sketch.leaving(activity.id):
        onward.kind = EdgeType.APPROVED
    link = sketch.link(activity.id, events[0].id)
    link.kind, link.verdict, activity.decides = EdgeType.REJECTED, False, True
    sketch.report.changed(events[0].id, msg("convert.error_became_rejection", step=sketch.report.title_of(activity.id)))


def _code(reading: Reading, event: Element) -> str:
    """Empty where the event names no error."""
    reference = event.triggers[0].get("errorRef").rpartition(":")[2]
    error = next((each for each in reading.definitions.children("error") if each.id == reference), None)
    return (error and error.get("errorCode")) or reference
