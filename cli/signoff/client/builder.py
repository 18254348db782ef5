"""Specifications written in Python. Publishing, or `signoff check`, says whether one is sound."""

from itertools import pairwise
from typing import Any, Literal

from signoff.client import encoding, models
from signoff.client.encoding import given
from signoff.client.errors import UsageError
from signoff_core.model import exact
from signoff_core.model.exact import JsonObject
from signoff_core.process.nodes import SHAPES, EdgeType

_FREE_FORM = models.ValueType("OBJECT")


def workflow_ref(source: Literal["input", "data"], *path: str) -> models.Output:
    """A value of the `input` as it was submitted, or of the `data` as it was edited."""
    if source not in ("input", "data") or not all(isinstance(name, str) for name in path):
        raise UsageError("A reference is 'input' or 'data', followed by field names")
    return models.Output("REFERENCE", models.Reference(source, path))


class Graph:
    """A node's method returns its id, and takes a `title` and the shape's settings in snake_case."""

    def __init__(self) -> None:
        self._nodes: dict[str, JsonObject] = {}
        self._edges: list[JsonObject] = []

    def start(self, node_id: str = "start", **settings: Any) -> str:
        return self._add(node_id, "wf-start", settings)

    def end(self, node_id: str = "end", **settings: Any) -> str:
        return self._add(node_id, "wf-end", settings)

    def approval(self, node_id: str, *rules: str, **settings: Any) -> str:
        return self._add(node_id, "wf-approval", {"assignee_rules": rules or None, **settings})

    def copy(self, node_id: str, *recipients: str, **settings: Any) -> str:
        return self._add(node_id, "wf-cc", {"recipients": recipients, **settings})

    def choice(self, node_id: str, **settings: Any) -> str:
        return self._add(node_id, "wf-exclusive", settings)

    def parallel(self, node_id: str, **settings: Any) -> str:
        """A fork, a join, or both."""
        return self._add(node_id, "wf-parallel", settings)

    def timer(self, node_id: str, **settings: Any) -> str:
        return self._add(node_id, "wf-timer", settings)

    def subprocess(self, node_id: str, definition: str, **settings: Any) -> str:
        return self._add(node_id, "wf-subprocess", {"definition_id": definition, **settings})

    def task(self, node_id: str, queue: str, **settings: Any) -> str:
        return self._add(node_id, "wf-task", {"queue": queue, **settings})

    def chain(self, *nodes: str) -> None:
        """An edge from each to the next. Out of a choice, this is the default edge."""
        for source, target in pairwise(nodes):
            self._connect(source, target)

    def branch(self, choice: str, target: str, *, when: str | JsonObject) -> None:
        """Branches are tried in the order in which they were added."""
        order = 1 + sum(edge["source"] == choice and "order" in edge["data"] for edge in self._edges)
        self._connect(choice, target, condition=when, order=order)

    def on_rejection(self, source: str, target: str) -> None:
        self._connect(source, target, edgeType=EdgeType.REJECTED)

    def specification(
        self,
        input_type: models.ValueType = _FREE_FORM,
        *,
        output: models.Output | None = None,
        output_type: models.ValueType | None = None,
        timeout_ms: int | None = None,
        failure_policy: Literal["REVIEW", "FAIL"] | None = None,
        settings: models.Settings | None = None,
    ) -> JsonObject:
        """As JSON, which later changes to the graph do not touch."""
        nodes = list(self._nodes.values())
        graph = {"nodes": nodes, "edges": self._edges} if nodes else None
        body = given(graph=graph, output=output, output_type=output_type)
        options = given(timeout_ms=timeout_ms, failure_policy=failure_policy, settings=settings)
        document = {"schema_version": 1, "input_type": input_type, **options, "body": body}
        specification: JsonObject = exact.loads(encoding.body(document))
        return specification

    def _add(self, node_id: str, shape: str, settings: JsonObject) -> str:
        if node_id in self._nodes:
            raise UsageError(f"The graph already has a node {node_id!r}")
        model = SHAPES[shape]
        keys = {"title": "title", "description": "description"}
        keys |= zip(model.__struct_fields__, model.__struct_encode_fields__, strict=True)
        if unknown := settings.keys() - keys.keys():
            raise UsageError(f"{shape} has no setting {min(unknown)!r}. It takes {', '.join(keys)}")
        data = {keys[name]: value for name, value in given(**settings).items()}
        self._nodes[node_id] = {"id": node_id, "shape": shape, "data": data}
        return node_id

    def _connect(self, source: str, target: str, **data: Any) -> None:
        for node in (source, target):
            if node not in self._nodes:
                raise UsageError(f"The graph has no node {node!r}")
        edge = {"id": f"edge-{len(self._edges) + 1}", "shape": "wf-edge", "source": source, "target": target}
        self._edges.append({**edge, "data": data})
