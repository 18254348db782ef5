"""A graph as X6 draws it."""

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

_EDGE_SHAPES = ("edge", "wf-edge")


def normalise(graph: Json) -> JsonObject:
    """Turn `{cells}`, `{nodes, edges}` or a mixture into `{nodes, edges}`, keeping every key of every cell."""
    if not isinstance(graph, dict):
        raise InvalidArgument(msg("specification.graph_not_object"))
    for key, cells in graph.items():
        if key not in ("nodes", "edges", "cells"):
            raise InvalidArgument(msg("specification.graph_key", key=key))
        if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
            raise InvalidArgument(msg("specification.graph_cells", key=key))
    cells = graph.get("cells", [])
    return {
        "nodes": [*graph.get("nodes", []), *(cell for cell in cells if not _is_edge(cell))],
        "edges": [*graph.get("edges", []), *(cell for cell in cells if _is_edge(cell))],
    }


def _is_edge(cell: JsonObject) -> bool:
    return cell.get("shape") in _EDGE_SHAPES or "source" in cell or "target" in cell
