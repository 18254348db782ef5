"""A finished sketch as a specification."""

from collections import Counter

from signoff_core.conditions import fields, to_text
from signoff_core.convert import layout
from signoff_core.convert.questions import UNANSWERED
from signoff_core.convert.schema import input_schema
from signoff_core.convert.sketch import CHOICE, Box, Link, Point, Sketch, Step
from signoff_core.model.exact import JsonObject


def specification_of(sketch: Sketch) -> JsonObject:
    return {
        "schema_version": 1,
        "input_type": {"kind": "OBJECT", **input_schema(sketch)},
        **({"settings": sketch.settings} if sketch.settings else {}),
        "body": {"graph": graph_of(sketch)},
    }


def graph_of(sketch: Sketch) -> JsonObject:
    if any(step.box for step in sketch.steps.values()):
        layout.fit_in(sketch)
    else:
        layout.lay_out(sketch)
    return {"nodes": [_node(step) for step in sketch.steps.values()], "edges": _edges(sketch)}


def _node(step: Step) -> JsonObject:
    title = {"title": " ".join(step.title.split())} if step.title else {}
    return {"id": step.id, "shape": step.shape, **_box(step)._asdict(), "data": title | step.data}


def _edges(sketch: Sketch) -> list[JsonObject]:
    edges, orders = [], Counter[str]()
    for link in sorted(sketch.links, key=lambda link: link.default):
        data: JsonObject = {"edgeType": int(link.kind)}
        if link.condition is not None and UNANSWERED not in fields(link.condition):
            data["condition"] = to_text(link.condition)
        if sketch.steps[link.source].shape == CHOICE and not link.default and link.condition is not None:
            orders[link.source] += 1
            data["order"] = orders[link.source]
        edges.append({"id": link.id, "shape": "wf-edge", **_geometry(sketch, link), "data": data})
    return edges


def _geometry(sketch: Sketch, link: Link) -> JsonObject:
    source, target = _box(sketch.steps[link.source]), _box(sketch.steps[link.target])
    if link.route:
        ports = _side(source, link.route[0]), _side(target, link.route[-1])
    elif target.y >= source.y + source.height:
        ports = "bottom", "top"
    else:
        ports = "right", "left" if target.x >= source.x + source.width else "right"
    return {
        "source": {"cell": link.source, "port": ports[0]},
        "target": {"cell": link.target, "port": ports[1]},
        **({"vertices": [point._asdict() for point in link.route[1:-1]]} if link.route[1:-1] else {}),
        **({"label": " ".join(link.label.split())} if link.label else {}),
    }


def _side(box: Box, point: Point) -> str:
    across, down = (point.x - box.centre.x) * box.height, (point.y - box.centre.y) * box.width
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "bottom" if down > 0 else "top"


def _box(step: Step) -> Box:
    assert step.box, "the layout places every step"
    return step.box
