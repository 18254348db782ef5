"""An old definition's rows as an X6 graph."""

from collections.abc import Sequence

from signoff.importers.old_tables import OldDefinition, guid
from signoff_core.convert.layout import HEIGHT, WIDTH
from signoff_core.model import exact
from signoff_core.model.drawing import normalise
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process.cells import DEFAULT_PORTS, end_of
from signoff_core.process.nodes import SHAPES
from signoff_core.sheets.rows import Row
from signoff_core.sheets.tables import fold

# In the order of the old enum's numbers.
_NODE_TYPES = {
    "Start": "wf-start",
    "End": "wf-end",
    "Approval": "wf-approval",
    "Cc": "wf-cc",
    "Condition": "wf-condition",
    "Parallel": "wf-parallel",
    "SubProcess": "wf-subprocess",
    "Timer": "wf-timer",
    "ExclusiveGateway": "wf-exclusive",
}
_EDGE_TYPES = ("Normal", "Approved", "Rejected")
_CHOICES = ("wf-condition", "wf-exclusive")
_HEEDED_BY = {
    "condition": _CHOICES,
    "order": (*_CHOICES, "wf-parallel"),
    "edgeType": ("wf-approval", "wf-subprocess"),
}
_ZERO_IS_UNSET = ("minApprovals", "timeoutMinutes")


def member(row: Row, column: str, names: Sequence[str]) -> int:
    """An enum, stored as its number or as its name."""
    text = row.required(column)
    for number, name in enumerate(names):
        if text in (str(number), f"{number}.0") or fold(text) == fold(name):
            return number
    raise row.error(f"{column} is {text[:50]!r}, not 0 to {len(names) - 1} or one of {', '.join(names)}")


def graph_of(definition: OldDefinition, notes: list[str]) -> JsonObject:
    """The stored graph where the old system had already moved to one, else the graph that the rows describe."""
    graph = _stored(definition, notes) or {
        "nodes": [_node(row) for row in definition.nodes],
        "edges": [_edge(row) for row in definition.edges],
    }
    _drop_idle_settings(graph, notes)
    return graph


def _stored(definition: OldDefinition, notes: list[str]) -> JsonObject | None:
    try:
        graph = normalise(_json(definition.row, "DefinitionJson") or {})
    except InvalidArgument:
        graph = {"nodes": [{}]}
    if not all(isinstance(node.get("shape"), str) and node["shape"] in SHAPES for node in graph["nodes"]):
        notes.append("Its DefinitionJson is not an X6 graph, so the node and edge rows are used")
        return None
    if graph["nodes"] and definition.nodes:
        notes.append("It already has a graph in DefinitionJson, so its node and edge rows are not used")
    return graph if graph["nodes"] else None


def _json(row: Row, column: str) -> Json:
    try:
        value = exact.parse_strict(row.text(column) or "null")
        # Some tools write a JSON column as a JSON string.
        return exact.parse_strict(value) if isinstance(value, str) and value else value
    except InvalidArgument as error:
        raise row.error(f"{column}: {error.message}") from None


def _cell_id(prefix: str, row: Row, column: str) -> str:
    return prefix + guid(row.required(column)).removeprefix(prefix)


def _node(row: Row) -> JsonObject:
    shape = list(_NODE_TYPES.values())[member(row, "NodeType", list(_NODE_TYPES))]
    config = _json(row, "Config") or {}
    if not isinstance(config, dict):
        raise row.error("Config is not a JSON object")
    known = {fold(key): key for key in ("title", "description", *SHAPES[shape].__struct_encode_fields__)}
    data = {known.get(fold(key), key): value for key, value in config.items() if value not in (None, "", [])}
    if isinstance(mode := data.get("approvalMode"), str):
        data["approvalMode"] = mode.lower()
    columns = {"title": row.text("Name"), "formDefinitionId": row.text("FormDefinitionId")}
    return {
        "id": _cell_id("node_", row, "Id"),
        "shape": shape,
        "x": row.number("PositionX") or 0,
        "y": row.number("PositionY") or 0,
        "width": WIDTH,
        "height": HEIGHT,
        "ports": {
            "groups": {side: {"position": side} for side in DEFAULT_PORTS},
            "items": [{"id": side, "group": side} for side in DEFAULT_PORTS],
        },
        "data": data | {key: value for key, value in columns.items() if value},
    }


def _edge(row: Row) -> JsonObject:
    data = {
        "edgeType": member(row, "EdgeType", _EDGE_TYPES) if row.text("EdgeType") else 0,
        "condition": row.text("Condition"),
        "order": row.integer("Order"),
    }
    return {
        "id": _cell_id("edge_", row, "Id"),
        "shape": "wf-edge",
        "source": {"cell": _cell_id("node_", row, "SourceNodeId"), "port": "bottom"},
        "target": {"cell": _cell_id("node_", row, "TargetNodeId"), "port": "top"},
        **({"label": label} if (label := row.text("Label")) else {}),
        "data": {key: value for key, value in data.items() if value is not None},
    }


def data_of(cell: JsonObject) -> JsonObject:
    data = cell.get("data")
    return data if isinstance(data, dict) else {}


def _drop_idle_settings(graph: JsonObject, notes: list[str]) -> None:
    """The tables have every column on every row. The old engine passed over those that we would refuse as idle."""
    shapes = {str(node.get("id")): node["shape"] for node in graph["nodes"]}
    for node in graph["nodes"]:
        data = data_of(node)
        for key in _ZERO_IS_UNSET:
            if data.get(key) == 0:
                del data[key]
        if data.get("approvalMode") != "countersign" and data.pop("minApprovals", None):
            notes.append(f"{node.get('id')}: minApprovals has no effect outside a countersign, and is left out")
    for edge in graph["edges"]:
        data, shape = data_of(edge), shapes.get(end_of(edge, "source")[0] or "")
        for key, heeding in _HEEDED_BY.items():
            if shape and shape not in heeding and (data.get(key) or key != "edgeType"):
                value = data.pop(key, None)
                if value and key != "order":
                    notes.append(f"{edge.get('id')}: its {key} has no effect after a {shape}, and is left out")
