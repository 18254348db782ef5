"""Filling in what a graph that was written by hand leaves out."""

from signoff_core.convert import layout
from signoff_core.convert.sketch import Link, Sketch, Step
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import JsonObject
from signoff_core.model.specification import normalise_specification
from signoff_core.process.cells import end_of


def completed(specification: JsonObject) -> JsonObject:
    """An edge with no id is named after its ends, and a graph in which no node has a place is laid out."""
    try:
        document = normalise_specification(specification)
    except InvalidArgument as error:
        raise ValueError(error.message) from None
    if not (graph := document["body"].get("graph")):
        return document
    nodes, edges = graph["nodes"], [{"id": "-".join(_ends(edge)), **edge} for edge in graph["edges"]]
    if not any("x" in node or "position" in node for node in nodes):
        sketch = Sketch(
            steps={str(node.get("id")): Step(str(node.get("id")), str(node.get("shape"))) for node in nodes}
        )
        sketch.links = [Link("", *_ends(edge)) for edge in edges if sketch.steps.keys() >= set(_ends(edge))]
        layout.lay_out(sketch)
        boxes = {step.id: step.box._asdict() for step in sketch.steps.values() if step.box}
        nodes = [node | boxes[str(node.get("id"))] for node in nodes]
    return document | {"body": document["body"] | {"graph": {"nodes": nodes, "edges": edges}}}


def _ends(edge: JsonObject) -> tuple[str, str]:
    return end_of(edge, "source")[0] or "", end_of(edge, "target")[0] or ""
