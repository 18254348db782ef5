"""Whether a gateway's branch stands for an approval or a refusal, from its condition, its label and where it leads."""

from signoff_core.conditions import Expr, fields, tree
from signoff_core.convert import vocabulary
from signoff_core.convert.routes import Routes
from signoff_core.convert.sketch import APPROVAL, END, Link, Step
from signoff_core.model.exact import Json


def verdict_of_value(path: tree.Path, value: Json) -> bool | None:
    """Numbers tell nothing: some systems approve with 1, and others with 0."""
    name, answer = path[-1], vocabulary.yes_or_no(str(value))
    if answer is not None:
        return vocabulary.flipped(vocabulary.verdict_of_name(name), not answer)
    if not isinstance(value, str):
        return None
    return (
        vocabulary.plain_verdict(value) if vocabulary.describes_request(name) else vocabulary.verdict_of_option(value)
    )


def verdict_of_condition(condition: Expr | None) -> bool | None:
    match condition:
        case tree.Field(path):
            return verdict_of_value(path, True)
        case tree.Not(operand) if len(fields(operand)) == 1:
            return vocabulary.flipped(verdict_of_condition(operand), True)
        case tree.Compare("==" | "!=" as op, tree.Field(path), tree.Const(value) | tree.Truth(value)):
            return vocabulary.flipped(verdict_of_value(path, value), op == "!=")
        case tree.Compare("==" | "!=" as op, tree.Const() | tree.Truth() as value, tree.Field() as field):
            return verdict_of_condition(tree.Compare(op, field, value))
        case tree.Logic(op, parts):
            tests = [part for part in parts if not (isinstance(part, tree.Compare) and part.null_tested)]
            verdicts = {verdict_of_condition(part) for part in tests} - ({None} if op == "and" else set())
            return verdicts.pop() if len(verdicts) == 1 else None
    return None


def verdict_of_label(routes: Routes, link: Link) -> bool | None:
    answer = vocabulary.yes_or_no(link.label)
    if answer is None:
        return vocabulary.verdict_of_option(link.label)
    return vocabulary.flipped(vocabulary.verdict_of_name(routes.steps[link.source].title), not answer)


def verdict_of_end(end: Step) -> bool | None:
    """What the end's kind, its name or, failing a name, its id says."""
    if "outcome" in end.data:
        return bool(end.data["outcome"] == "approved")
    return vocabulary.verdict_of_end(end.title or end.id)


def announces_refusal(step: Step) -> bool:
    """Such as "Send rejection mail"."""
    return step.shape != END and vocabulary.plain_verdict(step.title or step.id) is False


def verdict_of_destination(routes: Routes, link: Link) -> bool | None:
    """What comes next, before anything else is decided: an end with a telling name, or another go at the request."""
    while True:
        step, exits = routes.steps[link.target], routes.leaving[link.target]
        if link.verdict is False or routes.goes_back(link):
            return False
        if step.shape == END:
            return verdict_of_end(step)
        if step.fills_in and _leads_back(routes, step, link.source):
            return False
        if len(exits) != 1:
            return None
        if announces_refusal(step):
            return False
        if step.shape == APPROVAL:
            return None
        link = exits[0]


def _leads_back(routes: Routes, task: Step, gateway: str) -> bool:
    """Whether the task can send the request back to before the gateway, with no other task on the way."""
    earlier = {step.id for step in routes.before(gateway)}
    onward = routes.until(task.id, lambda step: step.shape == APPROVAL and step is not task)
    return any(step.id in earlier for step in onward)
