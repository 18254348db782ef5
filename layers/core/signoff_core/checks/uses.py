"""What a process names outside itself."""

from dataclasses import dataclass, field

from signoff_core.process.graph import Process
from signoff_core.process.nodes import Approval, Copy, Subprocess, Work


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
        match node.data:
            case Work(queue=str(queue)):
                found.queues.setdefault(queue, []).append(node.id)
            case Approval(form_definition_id=str(form)) | Copy(form_definition_id=str(form)):
                found.forms.setdefault(form, []).append(node.id)
            case Subprocess(definition_id=str()) as call:
                found.subprocesses[node.id] = call
    return found
