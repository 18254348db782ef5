"""Steps that other engines run as code, and child processes."""

import re
from collections.abc import Iterable, Iterator

from signoff_core.conditions import to_text, tree
from signoff_core.convert import expressions
from signoff_core.convert.reads import move_everywhere
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import SUBPROCESS, WORK, Sketch, Step, field_name
from signoff_core.model.messages import Message, msg


def hand_to_worker(sketch: Sketch, step: Step, topic: str, what: Message) -> None:
    queue = re.sub(r"[^A-Za-z0-9_-]+", "-", topic).strip("-_")[:64] or "work"
    step.shape, step.data["queue"] = WORK, queue
    sketch.report.changed(step.id, msg("convert.became_worker", what=what, queue=queue))


def state_outputs(sketch: Sketch) -> None:
    """A worker has one output, so one that sets several fields gives them together as an object."""
    for step in [each for each in sketch.shaped(WORK) if each.outputs]:
        names = list(step.outputs)
        if len(names) > 1:
            holder = field_name(step.data["queue"], "output")
            for name in names:
                others = (each for each in sketch.steps.values() if each.data.get("queue") != step.data["queue"])
                if any(other.writes(name) for other in others):
                    sketch.report.blocked(step.id, msg("convert.shared_output", field=name))
                move_everywhere(sketch, (name,), (holder, name))
                sketch.declared.pop(name, None)
            step.outputs = [holder]
            sketch.protect(holder)
            sketch.report.changed(step.id, msg("convert.worker_gives_object", fields=names, holder=holder))
        else:
            sketch.report.changed(step.id, msg("convert.worker_gives", field=names[0]))
        step.data["outputField"] = step.outputs[0]


def call_child(
    sketch: Sketch,
    step: Step,
    key: str | None,
    inputs: Iterable[tuple[str | None, str | None]] | None,
    outputs: Iterable[tuple[str | None, str | None]],
) -> None:
    """`inputs` and `outputs` pair a source with a target. With no `inputs`, the child gets all the data."""
    if not key or expressions.is_expression(key):
        raise Unsupported(msg("convert.child_unnamed"))
    step.shape, step.data["definitionId"] = SUBPROCESS, key
    if inputs is not None:
        step.data["inputs"] = {name: to_text(_or_null(expr)) for name, expr in _mapping(sketch, step.id, inputs)}
    # The outputs are read from the child's data, of which this model declares nothing.
    if mapped := {name: to_text(expr) for name, expr in _mapping(Sketch(), step.id, outputs)}:
        step.data["outputs"], step.outputs = mapped, list(mapped)
    sketch.report.changed(step.id, msg("convert.publish_child_first", key=key))


def _mapping(
    sketch: Sketch, element: str, pairs: Iterable[tuple[str | None, str | None]]
) -> Iterator[tuple[str, tree.Expr]]:
    for source, target in pairs:
        if not source or not target:
            raise Unsupported(msg("convert.child_variable_incomplete"))
        expr = expressions.parse(source) if expressions.is_expression(source) else tree.Field((source,))
        yield target, expressions.adapt(sketch, element, expr)


def _or_null(expr: tree.Expr) -> tree.Expr:
    """Other engines pass a variable that is not set as null."""
    return (
        tree.Conditional(tree.Compare("==", expr, tree.NULL), tree.NULL, expr) if isinstance(expr, tree.Field) else expr
    )
