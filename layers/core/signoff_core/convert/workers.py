"""Steps that other engines run as code, and child processes."""

import re
from collections.abc import Iterable

from signoff_core.conditions import to_text, tree
from signoff_core.convert import expressions
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import SUBPROCESS, WORK, Sketch, Step


def hand_to_worker(sketch: Sketch, step: Step, topic: str, what: str) -> None:
    queue = re.sub(r"[^A-Za-z0-9_-]+", "-", topic).strip("-_")[:64] or "work"
    step.shape, step.data["queue"] = WORK, queue
    sketch.report.changed(
        step.id, f"{what} became a worker task. Create the queue {queue!r} before publishing, and run a worker on it"
    )


def call_child(
    sketch: Sketch,
    step: Step,
    key: str | None,
    inputs: Iterable[tuple[str | None, str | None]] | None,
    outputs: Iterable[tuple[str | None, str | None]],
) -> None:
    """`inputs` and `outputs` pair a source with a target. With no `inputs`, the child gets all the data."""
    if not key or expressions.is_expression(key):
        raise Unsupported("The process to call is not named, or is worked out at run time")
    step.shape, step.data["definitionId"] = SUBPROCESS, key
    if inputs is not None:
        step.data["inputs"] = _mapping(sketch, step.id, inputs)
    if mapped := _mapping(Sketch(report=sketch.report), step.id, outputs):
        step.data["outputs"] = mapped
        sketch.read |= dict.fromkeys(mapped)
    sketch.report.changed(
        step.id, f"Publish {key!r} first: its version is frozen into this one, and its rejection rejects this request"
    )


def _mapping(sketch: Sketch, element: str, pairs: Iterable[tuple[str | None, str | None]]) -> dict[str, str]:
    mapping = {}
    for source, target in pairs:
        if not source or not target:
            raise Unsupported("A variable passed to or from the child lacks its source or target")
        expr = expressions.parse(source) if expressions.is_expression(source) else tree.Field((source,))
        mapping[target] = to_text(expressions.adapt(sketch, element, expr))
    return mapping
