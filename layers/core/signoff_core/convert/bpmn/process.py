"""One process of a BPMN file, read and then rewritten pass by pass."""

from signoff_core.conditions import tree
from signoff_core.convert import expressions, workers
from signoff_core.convert.bpmn import (
    activities,
    boundaries,
    decisions,
    dialect,
    errors,
    forms,
    gateways,
    outcomes,
    writers,
)
from signoff_core.convert.bpmn.document import Element, boxes_of, parse_definitions, routes_of
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.routes import forward_links, reachable
from signoff_core.convert.sketch import END, INCLUSIVE, PARALLEL, PASSAGE, START, Sketch, Step
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg

_NODE_ENDINGS = ("Task", "task", "Event", "Gateway", "Activity", "subProcess", "SubProcess", "transaction")
_STRUCTURE = ("sequenceFlow", "documentation", "extensionElements", "incoming", "outgoing")


def read_bpmn(sketch: Sketch, source: str | bytes, wanted: str | None, envelope: Envelope) -> None:
    reading = Reading(sketch, envelope, parse_definitions(sketch, source))
    process = _choose(reading, wanted)
    sketch.name, sketch.title = process.id or None, " ".join(process.get("name").split()) or None
    sketch.description = process.child_text("documentation") or None
    sketch.report.name(process.id, sketch.title)
    flows = _gather(reading, process)
    _read_lanes(reading, process)
    _add_steps(reading, process)
    for flow in flows:
        with sketch.report.about(flow.id or "sequenceFlow"):
            _read_flow(reading, flow)
    _read_settings(reading, process)
    boundaries.check_boundaries(reading)
    if not sketch.report.obstacles:
        _place(reading)
        _rewrite(reading)


def _choose(reading: Reading, wanted: str | None) -> Element:
    drawn = [each for each in reading.definitions.children("process") if each.children("sequenceFlow")]
    chosen = [each for each in drawn if each.id == wanted] if wanted else drawn
    if len(chosen) > 1:
        chosen = [each for each in chosen if each.get("isExecutable") == "true"]
    if len(chosen) != 1:
        known = [excerpt(each.id) for each in drawn[:20]]
        raise InvalidArgument(
            msg("convert.choose_process", ids=known) if drawn else msg("convert.no_process"), field="process"
        )
    for other in drawn:
        if other is not chosen[0]:
            reading.sketch.report.name(other.id, other.get("name"))
            reading.sketch.report.dropped(other.id, msg("convert.another_process"))
    for flow in reading.definitions.descendants("messageFlow"):
        _drop(reading.sketch, flow)
    return chosen[0]


def _drop(sketch: Sketch, element: Element) -> None:
    sketch.report.name(element.id or element.tag, element.get("name") or element.child_text("text"))
    sketch.report.dropped(element.id or element.tag, msg("convert.no_effect", tag=excerpt(element.tag)))


def _read_lanes(reading: Reading, process: Element) -> None:
    for lane in process.descendants("lane"):
        reading.lanes |= {member.text: excerpt(lane.get("name")) for member in lane.children("flowNodeRef")}


def _gather(reading: Reading, container: Element) -> list[Element]:
    """Note the nodes of a process and of the sub-processes drawn inside it, and return their flows."""
    sketch, flows = reading.sketch, container.children("sequenceFlow")
    for flow in flows:
        if flow.id:
            sketch.claim(flow.id)
    for element in container.children():
        if element.tag.endswith(_NODE_ENDINGS):
            if not element.id:
                raise InvalidArgument(msg("convert.no_id", tag=excerpt(element.tag)))
            reading.elements[sketch.claim(element.id)] = element
            if container.tag == "subProcess":
                reading.containers[element.id] = container.id
            flows += _gather(reading, element) if element.tag == "subProcess" else []
        elif element.tag not in _STRUCTURE:
            _drop(sketch, element)
    return flows


def _add_steps(reading: Reading, process: Element) -> None:
    sketch = reading.sketch
    starts = process.children("startEvent")
    if len(starts) != 1:
        sketch.report.blocked(process.id or "process", msg("convert.start_count", count=len(starts)))
    reading.initiator = next((reading.elements[start.id].setting("initiator") for start in starts), None)
    for element in reading.elements.values():
        step = sketch.add(Step(element.id, PASSAGE, element.get("name") or None))
        if documentation := element.child_text("documentation"):
            step.data["description"] = " ".join(documentation.split())
        if element.tag in ("startEvent", "userTask"):
            forms.declare_fields(reading, element, step)
        elif (
            element.tag == "boundaryEvent"
            and errors.is_error(element)
            and element.get("attachedToRef") in reading.elements
        ):
            reading.catchers.setdefault(element.get("attachedToRef"), []).append(element)
        elif element.tag == "boundaryEvent":
            reading.boundaries[element.get("attachedToRef")].append(element)


def _read_flow(reading: Reading, flow: Element) -> None:
    source, target = flow.get("sourceRef"), flow.get("targetRef")
    if source not in reading.elements or target not in reading.elements:
        raise Unsupported(msg("convert.flow_unconnected"))
    if reading.elements[source].tag == "endEvent" or reading.elements[target].tag in ("startEvent", "boundaryEvent"):
        raise Unsupported(msg("convert.flow_misplaced"))
    link = reading.sketch.link(source, target, link_id=flow.id or None)
    link.label = flow.get("name") or None
    ends = " → ".join(map(reading.sketch.report.title_of, (source, target)))
    reading.sketch.report.name(link.id, f"{link.label} ({ends})" if link.label else ends)
    link.default = bool(flow.id) and reading.elements[source].get("default") == flow.id
    if not link.default and (text := flow.child_text("conditionExpression")):
        condition = expressions.condition(reading.sketch, link.id, text, reading.initiator)
        link.condition = None if condition == tree.Truth(True) else condition
    activities.read_code(reading, flow)
    reading.sketch.report.left_out(link.id, flow.unread())


def _read_settings(reading: Reading, process: Element) -> None:
    sketch = reading.sketch
    for element in reading.elements.values():
        activities.read_code(reading, element)
        if element.tag != "boundaryEvent":
            with sketch.report.about(element.id):
                activities.read_element(reading, element, sketch.steps[element.id])
                sketch.report.left_out(element.id, element.unread())
    for element in [each for each in reading.elements.values() if each.tag == "subProcess"]:
        with sketch.report.about(element.id):
            _inline(reading, element)
    activities.read_code(reading, process)
    sketch.report.left_out(process.id or "process", process.unread())


def _inline(reading: Reading, container: Element) -> None:
    """An embedded sub-process with one token at a time is just a part of its parent's graph."""
    sketch = reading.sketch
    starts, all_ends = container.children("startEvent"), container.children("endEvent")
    ends = [end for end in all_ends if not errors.is_error(end)]
    if container.get("triggeredByEvent") == "true" or len(starts) != 1 or any(end.triggers for end in ends):
        raise Unsupported(msg("convert.event_subprocess"))
    inside = {element.id for element in container.children() if element.id in reading.elements}
    if any(
        not sketch.leaving(each) and reading.elements[each].tag not in ("endEvent", "subProcess") for each in inside
    ):
        raise Unsupported(msg("convert.route_without_end"))
    for link in sketch.entering(container.id):
        link.lead_to(starts[0].id)
    for event in (*starts, *ends):
        sketch.steps[event.id].shape = PASSAGE
    for end in ends:
        sketch.link(end.id, container.id)
    forks = any(len(sketch.leaving(each)) > 1 and reading.elements[each].tag != "exclusiveGateway" for each in inside)
    if forks and sum(len(sketch.entering(end.id)) for end in ends) > 1:
        # The sub-process waits for every branch that was taken, as an inclusive join does.
        for end in ends:
            for link in sketch.entering(end.id):
                link.lead_to(container.id)
            sketch.remove(end.id)
        sketch.steps[container.id].shape = INCLUSIVE
    for end in [end for end in all_ends if end not in ends]:
        if errors.catch_thrown(reading, end) and forks:
            sketch.report.changed(container.id, msg("convert.branches_stay_open"))
    sketch.report.changed(container.id, msg("convert.inlined"))


def _place(reading: Reading) -> None:
    """Use the file's drawing, unless it leaves something out."""
    boxes, routes = boxes_of(reading.definitions), routes_of(reading.definitions)
    if boxes.keys() >= reading.elements.keys():
        for step in reading.sketch.steps.values():
            step.box = boxes[step.id]
        for link in reading.sketch.links:
            link.route = routes.get(link.id, [])


def _rewrite(reading: Reading) -> None:
    sketch = reading.sketch
    attached = {event.id for events in reading.boundaries.values() for event in events}
    sketch.questions.begin_reshaping()
    for element in reading.elements.values():
        if element.id in attached:
            # Not a passage, so that its one way out is still there to be examined.
            sketch.steps[element.id].shape = element.tag
        elif element.tag == "boundaryEvent" and not errors.is_error(element):
            if sketch.leaving(element.id):
                sketch.report.blocked(element.id, msg("convert.timeout_with_route"))
            sketch.remove(element.id)
    _return_to_start(reading)
    gateways.spell_out(sketch)
    errors.route_errors(reading)
    gateways.remove_passages(sketch)
    boundaries.apply_timeouts(reading, folded=False)
    gateways.remove_unreachable(sketch, attached)
    writers.assign_writers(reading)
    decisions.fold_decisions(reading)
    boundaries.apply_timeouts(reading, folded=True)
    gateways.remove_unreachable(sketch)
    decisions.state_rejections(sketch)
    outcomes.settle_doubts(sketch)
    gateways.rewrite_inclusive(sketch)
    outcomes.state_outcomes(sketch)
    workers.state_outputs(sketch)
    _check_terminations(reading)


def _return_to_start(reading: Reading) -> None:
    sketch = reading.sketch
    (start,) = sketch.shaped(START)
    for task in reading.elements.values():
        if task.tag == "userTask" and dialect.is_initiator(task):
            if [link.source for link in sketch.entering(task.id)] != [start.id]:
                sketch.report.blocked(task.id, msg("convert.starter_task_reentered"))
            sketch.report.changed(task.id, msg("convert.starter_task_is_start"))
            for step in sketch.steps.values():
                if step.data.get("rejectPolicy") == f"return:{task.id}":
                    step.data["rejectPolicy"] = f"return:{start.id}"


def _check_terminations(reading: Reading) -> None:
    """Only a rejected end cuts other branches short. An end beyond the join has none left to cut."""
    sketch = reading.sketch
    terminating = {each.id for each in reading.elements.values() if each.child("terminateEventDefinition")}
    ends = [end.id for end in sketch.shaped(END) if end.id in terminating and end.data["outcome"] == "approved"]
    forward = forward_links(sketch)
    for fork in sketch.shaped(PARALLEL) if ends else ():
        regions = [reachable([link.target], forward) for link in forward[fork.id]]
        for end in ends:
            if 0 < sum(end in region for region in regions) < len(regions):
                sketch.report.blocked(end, msg("convert.terminates_others"))
