"""Boundary events. A timer on a user task becomes its timeout, and an error has a route of its own."""

from signoff_core.convert import waits
from signoff_core.convert.bpmn import branches, timers
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported
from signoff_core.convert.routes import Routes, reachable
from signoff_core.convert.sketch import APPROVAL, CHOICE, END, SUBPROCESS, Link, Sketch, Step
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType


def check_boundaries(reading: Reading) -> None:
    for activity, events in reading.boundaries.items():
        for event in events:
            on_task = activity in reading.elements and reading.elements[activity].tag == "userTask"
            if not (on_task and timers.is_timer(event) and len(events) == 1):
                reading.sketch.report.blocked(event.id, msg("convert.boundary_unsupported"))


def apply_timeouts(reading: Reading, *, folded: bool) -> None:
    """Call it before and after the decisions are folded. Most timers need the task's own ways out to be known.

    A reminder does not, and a timer that leads to the test of the task's verdict would be folded with that test.
    """
    sketch = reading.sketch
    for task_id, events in reading.boundaries.items():
        for event in [event for event in events if {event.id, task_id} <= sketch.steps.keys()]:
            (way_out,) = sketch.leaving(event.id)
            same_way = any(link.target == way_out.target for link in sketch.leaving(task_id))
            if folded or same_way or event.get("cancelActivity") == "false":
                with sketch.report.about(event.id):
                    _apply(sketch, sketch.steps[task_id], event, way_out)
                sketch.remove(event.id)


def _apply(sketch: Sketch, task: Step, event: Element, way_out: Link) -> None:
    duration, repeats = timers.interval_of(event)
    routes = Routes(sketch)
    if event.get("cancelActivity") == "false":
        followers = [sketch.steps[step_id] for step_id in reachable([way_out.target], routes.forward)]
        opens_task = any(step.shape in (APPROVAL, SUBPROCESS) for step in followers)
        if opens_task and not _becomes_reminder(sketch, routes, event, followers):
            return
        task.data |= {"timeoutAction": "remind", "maxReminders": repeats}
    else:
        task.data["timeoutAction"] = "approve" if _approves(sketch, routes, task, way_out) else "reject"
    task.data["timeoutMinutes"] = waits.minutes(duration)
    step, action = sketch.report.title_of(task.id), task.data["timeoutAction"]
    sketch.report.changed(event.id, msg("convert.became_timeout", step=step, action=action))


def _becomes_reminder(sketch: Sketch, routes: Routes, event: Element, followers: list[Step]) -> bool:
    """Tasks on a side route can be left out if a person agrees. A route that rejoins the main one cannot."""
    main = routes.walk(routes.starts, lambda _: True)
    if any(step in main and step.shape != END for step in followers):
        raise Unsupported(msg("convert.timer_opens_task"))
    tasks = [step for step in routes.steps.values() if step in followers and step.shape in (APPROVAL, SUBPROCESS)]
    question = msg("convert.ask_side_task", steps=[sketch.report.title_of(step.id) for step in tasks])
    choices = {"remind": msg("convert.choice_remind"), "drop": msg("convert.choice_drop_timer")}
    if sketch.questions.choose(f"timer:{event.id}", event.id, question, choices) == "drop":
        sketch.report.dropped(event.id, msg("convert.timer_dropped"))
        return False
    return True


def _approves(sketch: Sketch, routes: Routes, task: Step, way_out: Link) -> bool:
    exits = {link.kind is EdgeType.REJECTED: sketch.steps[link.target] for link in routes.leaving[task.id]}
    target, approved, rejected = sketch.steps[way_out.target], exits[False], exits.get(True)
    said = branches.verdict_of_end(target) if target.shape == END else None
    if target is approved and target is not rejected:
        if said or target.shape not in (END, CHOICE):
            return True
        return bool(sketch.questions.approves("timeout", task.id, msg("convert.ask_timeout")))
    if said and approved.shape == END:
        return True
    if target is rejected or (target.shape == END and not said and (rejected is None or rejected.shape == END)):
        return False
    raise Unsupported(msg("convert.timer_leads_elsewhere"))
