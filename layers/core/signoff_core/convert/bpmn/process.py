"""One process of a BPMN file, read and then rewritten pass by pass."""

from signoff_core.conditions import tree
from signoff_core.convert.bpmn import activities, boundaries, decisions, dialect, forms, gateways
from signoff_core.convert.bpmn.document import Element, boxes_of, parse_definitions, routes_of
from signoff_core.convert.bpmn.reading import PASSAGE, Reading
from signoff_core.convert.report import Unsupported
from signoff_core.convert.routes import forward_links, reachable
from signoff_core.convert.sketch import END, PARALLEL, START, Sketch, Step
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.model.errors import InvalidArgument

_NODE_ENDINGS = ("Task", "task", "Event", "Gateway", "Activity", "subProcess", "SubProcess", "transaction")
_STRUCTURE = ("sequenceFlow", "documentation", "extensionElements", "incoming", "outgoing")


def read_bpmn(sketch: Sketch, source: str | bytes, wanted: str | None, envelope: Envelope) -> None:
    reading = Reading(sketch, envelope, parse_definitions(source))
    process = _choose(reading, wanted)
    sketch.name, sketch.title = process.id or None, " ".join(process.get("name").split()) or None
    sketch.description = process.child_text("documentation") or None
    flows = _gather(reading, process)
    _add_steps(reading, process)
    for flow in flows:
        with sketch.report.about(flow.id or "sequenceFlow"):
            _read_flow(reading, flow)
    _read_settings(reading, process)
    boundaries.check_boundaries(reading)
    sketch.report.stop_if_blocked()
    _place(reading)
    _rewrite(reading)


def _choose(reading: Reading, wanted: str | None) -> Element:
    drawn = [each for each in reading.definitions.children("process") if each.children("sequenceFlow")]
    chosen = [each for each in drawn if each.id == wanted] if wanted else drawn
    if len(chosen) > 1:
        chosen = [each for each in chosen if each.get("isExecutable") == "true"]
    if len(chosen) != 1:
        known = ", ".join(each.id for each in drawn)[:300]
        raise InvalidArgument(f"Choose one of the file's processes: {known}" if drawn else "The file has no process")
    for other in drawn:
        if other is not chosen[0]:
            reading.sketch.report.dropped(other.id, "Another process in the file: convert it on its own")
    for flow in reading.definitions.descendants("messageFlow"):
        reading.sketch.report.dropped(flow.id or flow.tag, "A messageFlow has no effect on a request")
    return chosen[0]


def _gather(reading: Reading, container: Element) -> list[Element]:
    """Note the nodes of a process and of the sub-processes drawn inside it, and return their flows."""
    sketch, flows = reading.sketch, container.children("sequenceFlow")
    for flow in flows:
        if flow.id:
            sketch.claim(flow.id)
    for element in container.children():
        if element.tag.endswith(_NODE_ENDINGS):
            if not element.id:
                raise InvalidArgument(f"A {element.tag} has no id")
            reading.elements[sketch.claim(element.id)] = element
            flows += _gather(reading, element) if element.tag == "subProcess" else []
        elif element.tag not in _STRUCTURE:
            sketch.report.dropped(element.id or element.tag, f"A {element.tag} has no effect on a request")
    return flows


def _add_steps(reading: Reading, process: Element) -> None:
    sketch = reading.sketch
    starts = process.children("startEvent")
    if len(starts) != 1:
        sketch.report.blocked(process.id or "process", f"It has {len(starts)} start events, where one is needed")
    reading.initiator = next((reading.elements[start.id].setting("initiator") for start in starts), None)
    for element in reading.elements.values():
        step = sketch.add(Step(element.id, PASSAGE, element.get("name") or None))
        if documentation := element.child_text("documentation"):
            step.data["description"] = " ".join(documentation.split())
        if element.tag in ("startEvent", "userTask"):
            forms.declare_fields(reading, element, step)
        elif element.tag == "boundaryEvent":
            reading.boundaries[element.get("attachedToRef")].append(element)


def _read_flow(reading: Reading, flow: Element) -> None:
    source, target = flow.get("sourceRef"), flow.get("targetRef")
    if source not in reading.elements or target not in reading.elements:
        raise Unsupported("It does not connect two elements of the process")
    if reading.elements[source].tag == "endEvent" or reading.elements[target].tag in ("startEvent", "boundaryEvent"):
        raise Unsupported("It leaves an end event, or leads into an event that only begins a route")
    link = reading.sketch.link(source, target, link_id=flow.id or None)
    link.label = flow.get("name") or None
    link.default = bool(flow.id) and reading.elements[source].get("default") == flow.id
    if not link.default and (text := flow.child_text("conditionExpression")):
        condition = reading.translate(link.id, text)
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
    starts, ends = container.children("startEvent"), container.children("endEvent")
    if container.get("triggeredByEvent") == "true" or len(starts) != 1 or any(end.triggers for end in ends):
        raise Unsupported("A sub-process that is started or ended by an event has no counterpart")
    inside = {element.id for element in container.children() if element.id in reading.elements}
    if any(not sketch.leaving(each) for each in inside - {end.id for end in ends}):
        raise Unsupported("A route inside it stops without an end event")
    forks = any(len(sketch.leaving(each)) > 1 and reading.elements[each].tag != "exclusiveGateway" for each in inside)
    if forks and sum(len(sketch.entering(end.id)) for end in ends) > 1:
        raise Unsupported("Its parallel branches are not joined before it ends")
    for link in sketch.entering(container.id):
        link.lead_to(starts[0].id)
    for event in (*starts, *ends):
        sketch.steps[event.id].shape = PASSAGE
    for end in ends:
        sketch.link(end.id, container.id)
    sketch.report.changed(container.id, "Its steps became part of the main graph")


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
    for element in reading.elements.values():
        if element.id in attached:
            # Not a passage, so that its one way out is still there to be examined.
            sketch.steps[element.id].shape = element.tag
        elif element.tag == "boundaryEvent":
            if sketch.leaving(element.id):
                sketch.report.blocked(element.id, "The timeout also has a route of its own")
            sketch.remove(element.id)
    _return_to_start(reading)
    gateways.spell_out(sketch)
    gateways.remove_passages(sketch)
    decisions.fold_decisions(reading)
    boundaries.apply_timeouts(reading)
    decisions.state_rejections(reading)
    gateways.remove_unreachable(sketch)
    gateways.rewrite_inclusive(sketch)
    _check_terminations(reading)


def _return_to_start(reading: Reading) -> None:
    sketch = reading.sketch
    (start,) = sketch.shaped(START)
    for task in reading.elements.values():
        if task.tag == "userTask" and dialect.is_initiator(task):
            if [link.source for link in sketch.entering(task.id)] != [start.id]:
                sketch.report.blocked(task.id, "The starter's own task is reached by more than the start")
            sketch.report.changed(task.id, "The starter's own task became the start, to which a request can return")
            for step in sketch.steps.values():
                if step.data.get("rejectPolicy") == f"return:{task.id}":
                    step.data["rejectPolicy"] = f"return:{start.id}"


def _check_terminations(reading: Reading) -> None:
    """Only a rejected end cuts other branches short. An end beyond the join has none left to cut."""
    sketch = reading.sketch
    terminating = {each.id for each in reading.elements.values() if each.child("terminateEventDefinition")}
    ends = [end.id for end in sketch.shaped(END) if end.id in terminating and "outcome" not in end.data]
    forward = forward_links(sketch)
    for fork in sketch.shaped(PARALLEL) if ends else ():
        regions = [reachable([link.target], forward) for link in forward[fork.id]]
        for end in ends:
            if 0 < sum(end in region for region in regions) < len(regions):
                sketch.report.blocked(end, "It cancels approvals that are still open in other branches")
