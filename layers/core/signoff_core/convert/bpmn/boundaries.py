"""Boundary events. A timer on a user task becomes its timeout; no other has a counterpart."""

from signoff_core.convert import waits
from signoff_core.convert.bpmn import timers
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported
from signoff_core.convert.routes import forward_links, reachable
from signoff_core.convert.sketch import APPROVAL, END, SUBPROCESS, Link, Sketch, Step
from signoff_core.process.nodes import EdgeType


def check_boundaries(reading: Reading) -> None:
    for activity, events in reading.boundaries.items():
        for event in events:
            on_task = activity in reading.elements and reading.elements[activity].tag == "userTask"
            if not (on_task and timers.is_timer(event) and len(events) == 1):
                reading.sketch.report.blocked(event.id, "The only boundary event supported is a user task's one timer")


def apply_timeouts(reading: Reading) -> None:
    """Call it once the decisions are folded, when a task's own ways out are known."""
    sketch = reading.sketch
    for task_id, events in reading.boundaries.items():
        for event in events:
            with sketch.report.about(event.id):
                _apply(sketch, sketch.steps[task_id], event)
            sketch.remove(event.id)


def _apply(sketch: Sketch, task: Step, event: Element) -> None:
    duration, repeats = timers.interval_of(event)
    (way_out,) = sketch.leaving(event.id)
    if event.get("cancelActivity") == "false":
        followers = [sketch.steps[step_id] for step_id in reachable([way_out.target], forward_links(sketch))]
        if any(step.shape in (APPROVAL, SUBPROCESS) for step in followers):
            raise Unsupported("The timer opens another task while this one stays open")
        task.data |= {"timeoutAction": "remind", "maxReminders": repeats}
    else:
        task.data["timeoutAction"] = _action(sketch, task, way_out)
    task.data["timeoutMinutes"] = waits.minutes(duration)
    sketch.report.changed(event.id, f"It became the timeout of {task.id}, with the action {task.data['timeoutAction']}")


def _action(sketch: Sketch, task: Step, way_out: Link) -> str:
    exits = {link.kind is EdgeType.REJECTED: sketch.steps[link.target] for link in sketch.leaving(task.id)}
    target, rejected = sketch.steps[way_out.target], exits.get(True)
    if target is exits[False]:
        return "approve"
    if target is rejected or (target.shape == END and (rejected is None or rejected.shape == END)):
        return "reject"
    raise Unsupported("The timer leads neither where the task's approval does, nor where its rejection does")
