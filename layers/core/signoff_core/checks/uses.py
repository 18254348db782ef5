"""What a process names outside itself."""

from dataclasses import dataclass, field

from signoff_core.process.graph import Process
from signoff_core.process.nodes import Subprocess


@dataclass(frozen=True, slots=True)
class References:
    """Each name comes with the nodes that use it. `None` stands for the input or output type."""

    queues: dict[str, list[str]] = field(default_factory=dict)
    forms: dict[str, list[str | None]] = field(default_factory=dict)
    collection: str | None = None
    subprocesses: dict[str, Subprocess] = field(default_factory=dict)
    """By node id. Each has a `definition_id`."""


def references(process: Process) -> References:
    specification = process.specification
    found = References(collection=specification.input_type.collection or None)
    for kind in (specification.input_type, specification.body.output_type):
        if kind and kind.form:
            found.forms[kind.form] = [None]
    for node in process.nodes.values():
        if (work := node.data.work) and work.queue:
            found.queues.setdefault(work.queue, []).append(node.id)
        if form := node.data.form_name:
            found.forms.setdefault(form, []).append(node.id)
        if (call := node.data.call) and call.definition_id:
            found.subprocesses[node.id] = call
    return found
