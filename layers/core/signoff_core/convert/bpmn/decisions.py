"""Approve and reject, which plain BPMN spells as a variable that a gateway tests after the task."""

import re

from signoff_core.conditions import Expr, fields, tree
from signoff_core.convert.bpmn.forms import outside_form
from signoff_core.convert.bpmn.reading import INCLUSIVE, Reading
from signoff_core.convert.sketch import APPROVAL, CHOICE, END, START, Link, Sketch, Step
from signoff_core.process.nodes import EdgeType

_YES = re.compile(
    r"approv|accept|agree|confirm|grant|authori[sz]|clarif|re(send|submit)|^(pass(ed)?|ok)$|同意|通过|批准"
)
_NO = re.compile(r"reject|den(y|ied)|declin|refus|(dis|un)(approv|agree)|驳回|拒绝|不同意|不通过|不批准")
# `needsApproval` and `approvalLevel` say something about the request, and are no verdict on it.
_NO_VERDICT = re.compile(r"need|requir|level|count|type|amount|skip|auto|approver|需要")
_ANSWERS = dict.fromkeys(("true", "yes", "y", "是"), True) | dict.fromkeys(("false", "no", "n", "否"), False)


def fold_decisions(reading: Reading) -> None:
    sketch = reading.sketch
    for task in [sketch.steps[task_id] for task_id in reading.plain_tasks]:
        (onward,) = sketch.leaving(task.id)
        gateway = sketch.steps[onward.target]
        if gateway.shape in (CHOICE, INCLUSIVE) and not _fold(reading, task, gateway):
            _let_write(reading, task, gateway)


def state_rejections(reading: Reading) -> None:
    """A task with no way to refuse keeps none, and an end that only refusals lead to is a rejection."""
    sketch = reading.sketch
    for task in [sketch.steps[task_id] for task_id in reading.plain_tasks]:
        rejects = any(link.kind is EdgeType.REJECTED for link in sketch.leaving(task.id))
        if not rejects and task.data.get("timeoutAction") != "reject":
            task.data["rejectPolicy"] = "forbid"
            sketch.report.changed(task.id, "The model draws no rejection here, so the task can only be approved")
    for end in sketch.shaped(END):
        if _follows_only_rejections(sketch, end):
            end.data["outcome"] = "rejected"


def _fold(reading: Reading, task: Step, gateway: Step) -> bool:
    sketch = reading.sketch
    exits = sketch.leaving(gateway.id)
    names = {path for link in exits if link.condition is not None for path in fields(link.condition)}
    if len(exits) != 2 or len(names) != 1 or len(sketch.entering(gateway.id)) != 1:
        return False
    name = ".".join(*names)
    verdicts = [None if link.condition is None else _verdict(link.condition) for link in exits]
    if None in verdicts and any(link.default or link.condition is None for link in exits):
        known = next((verdict for verdict in verdicts if verdict is not None), None)
        verdicts = [known is False if verdict is None else verdict for verdict in verdicts]
    if set(verdicts) != {True, False} or name in reading.start_fields or _is_read_elsewhere(reading, name, exits):
        return False
    for link, approved in zip(exits, verdicts, strict=True):
        link.lead_from(task.id)
        link.condition, link.default, link.kind = None, False, EdgeType.APPROVED if approved else EdgeType.REJECTED
    sketch.remove(gateway.id)
    _forget(sketch, task, name)
    sketch.report.changed(gateway.id, f"Its test of {name} became the approval or rejection of {task.id}")
    if task.data.get("approvalMode", "any") != "any":
        sketch.report.changed(task.id, f"Every vote counts, where the last person to set {name} used to decide")
    return True


def _verdict(condition: Expr) -> bool | None:
    """Whether the condition says "approved" or "rejected"; None if it says neither."""
    match condition:
        case tree.Not(operand):
            return _flipped(_verdict(operand), True)
        case tree.Field(path):
            return _meaning(path[-1])
        case tree.Logic(_, (tree.Compare(_, _, tree.NULL), test)):
            return _verdict(test)
        case tree.Compare("==" | "!=" as op, tree.Field(path), tree.Const() | tree.Truth() as value):
            text = str(value.value).casefold()
            answer = _ANSWERS.get(text)
            verdict = _meaning(text) if answer is None else _flipped(_meaning(path[-1]), not answer)
            return _flipped(verdict, op == "!=")
    return None


def _meaning(name: str) -> bool | None:
    words = [word.casefold() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name)]
    if any(map(_NO_VERDICT.search, words)):
        return None
    verdict = False if any(map(_NO.search, words)) else True if any(map(_YES.search, words)) else None
    return _flipped(verdict, "not" in words)


def _flipped(verdict: bool | None, flip: bool) -> bool | None:
    return None if verdict is None else verdict != flip


def _is_read_elsewhere(reading: Reading, name: str, exits: list[Link]) -> bool:
    """By a gateway that does not come straight after a task of its own, or by a step."""
    sketch = reading.sketch
    for link in sketch.links:
        if link not in exits and link.condition is not None and (name,) in fields(link.condition):
            arrivals = sketch.entering(link.source)
            if len(arrivals) != 1 or arrivals[0].source not in reading.plain_tasks or _verdict(link.condition) is None:
                return True
    keys = ("skipWhen", "assigneeRule", "assigneeRules", "inputs")
    mention = re.compile(rf"\b{re.escape(name)}\b")
    return any(mention.search(str(step.data.get(key))) for step in sketch.steps.values() for key in keys)


def _forget(sketch: Sketch, task: Step, name: str) -> None:
    permissions = task.data.get("fieldPermissions", {})
    permissions.pop(name, None)
    if not permissions:
        task.data.pop("fieldPermissions", None)
    written = any(name in step.data.get("fieldPermissions", ()) for step in sketch.steps.values())
    if not written and not any(link.condition and (name,) in fields(link.condition) for link in sketch.links):
        sketch.declared.pop(name, None)
        sketch.read.pop(name, None)


def _let_write(reading: Reading, task: Step, gateway: Step) -> None:
    """A field that the gateway tests, and that nothing else provides, is this task's to fill in."""
    sketch = reading.sketch
    while len(exits := sketch.leaving(gateway.id)) == 1 and exits[0].condition is None:
        gateway = sketch.steps[exits[0].target]
        if gateway.shape != CHOICE or len(sketch.leaving(gateway.id)) == 1:
            return
    has_form = bool(outside_form(reading.elements[task.id]))
    for condition in [link.condition for link in exits if link.condition is not None]:
        for name, *_ in sorted(fields(condition)):
            if name not in sketch.declared and (has_form or _verdict(condition) is not None):
                task.data.setdefault("fieldPermissions", {})[name] = "write"
                sketch.report.changed(task.id, f"It may write {name}, which {gateway.id} tests after it")


def _follows_only_rejections(sketch: Sketch, end: Step) -> bool:
    seen, pending, found = {end.id}, [end.id], False
    while pending:
        for link in sketch.entering(pending.pop()):
            if link.kind is EdgeType.REJECTED:
                found = True
            elif sketch.steps[link.source].shape in (START, APPROVAL):
                return False
            elif link.source not in seen:
                seen.add(link.source)
                pending.append(link.source)
    return found
