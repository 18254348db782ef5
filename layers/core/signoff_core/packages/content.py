"""A specification and its forms, as a package's `graph_json`: `{nodes, edges}`, with the rest under `config`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from signoff_core.model import exact
from signoff_core.model.drawing import normalise
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.packages.canonical import canonical
from signoff_core.packages.errors import Fault
from signoff_core.process.nodes import SHAPES


class Content(NamedTuple):
    document: JsonObject
    forms: dict[str, JsonObject]
    shared: Mapping[str, JsonObject] = MappingProxyType({})
    """Under `tables`, `totals` and `calendars`, those that the specification names."""

    @property
    def graph(self) -> JsonObject:
        return dict(self.document["body"].get("graph") or {"nodes": [], "edges": []})


def write_graph(content: Content) -> str:
    config = {key: value for key, value in content.document.items() if key != "body"}
    # No graph at all runs, and is digested, differently from an empty one. A null keeps the two apart.
    body = {"graph": None, **content.document["body"]}
    if body["graph"] is not None:
        del body["graph"]
    config |= {
        key: value for key, value in (("body", body), ("forms", content.forms), *content.shared.items()) if value
    }
    return canonical(exact.dumps({**content.graph, **({"config": config} if config else {})}).decode())


def read_graph(graph_json: str) -> Content:
    """Refuses what is not a graph of our shapes. What is, but would not publish, is the caller's to warn of."""
    try:
        return _read(exact.parse_strict(graph_json))
    except InvalidArgument as error:
        raise Fault.WORKFLOW_INVALID.error(error.msg) from None


def _read(stated: Json) -> Content:
    if not isinstance(stated, dict) or not stated.keys() & {"nodes", "cells"}:
        raise InvalidArgument(msg("package.not_graph"))
    config = _object(stated.pop("config", None), "config")
    graph = normalise(stated)
    _check_shapes(graph["nodes"])
    forms = _object(config.pop("forms", None), "config.forms")
    if not all(isinstance(schema, dict) for schema in forms.values()):
        raise InvalidArgument(msg("package.bad_forms"))
    shared: dict[str, JsonObject] = {
        key: _object(config.pop(key), f"config.{key}") for key in ("tables", "totals", "calendars") if key in config
    }
    body = _object(config.get("body"), "config.body")
    if "graph" not in body:
        body["graph"] = graph
    elif body.pop("graph") is not None or graph["nodes"] or graph["edges"]:
        raise InvalidArgument(msg("package.nested_graph"))
    return Content({**config, "body": body}, forms, shared)


def _object(value: Json, name: str) -> JsonObject:
    if not isinstance(value, dict | None):
        raise InvalidArgument(msg("package.not_object", key=name))
    return value or {}


def _check_shapes(nodes: list[JsonObject]) -> None:
    if nodes and not any("shape" in node for node in nodes):
        raise InvalidArgument(msg("package.foreign"))
    for position, node in enumerate(nodes, 1):
        if not isinstance(shape := node.get("shape"), str) or shape not in SHAPES:
            raise InvalidArgument(
                msg("package.unknown_shape", position=position, shape=str(shape)[:50], known=", ".join(SHAPES))
            )
