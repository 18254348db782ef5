"""Who gets a user task in plain BPMN."""

import re

from signoff_core.conditions import to_text, tree
from signoff_core.convert import expressions
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import Unsupported

_PERFORMER = re.compile(r"(user|group)\((.*)\)")
# A comma inside an expression does not part two names.
_ITEM = re.compile(r"(?:[$#]\{[^{}]*\}|[^,])+")


def rules_of(reading: Reading, task: Element) -> list[str]:
    """An assignee has the task alone; candidates have it only where there is none."""
    assignee = _stated(task, "assignee") or ",".join(_performers(task, "humanPerformer"))
    candidates = [("user", item) for item in _items(_stated(task, "candidateUsers"))]
    candidates += [("group", item) for item in _items(_stated(task, "candidateGroups"))]
    for item in _performers(task, "potentialOwner"):
        named = _PERFORMER.fullmatch(item)
        candidates.append((named[1], named[2].strip()) if named else ("group", item))
    resources = _resources(reading, task)
    if assignee:
        candidates, unused = [("user", item) for item in _items(assignee)], [name for _, name in candidates]
        reading.sketch.report.left_out(task.id, (f"the candidate {name}, as it has an assignee" for name in unused))
    if not candidates and resources:
        reading.sketch.report.changed(task.id, f"The resource {', '.join(resources)} is taken to be a group")
        candidates = [("group", name) for name in resources]
    else:
        reading.sketch.report.left_out(task.id, (f"the resource {name}" for name in resources))
    if not candidates:
        raise Unsupported("It names nobody: give it an assignee, candidate users or candidate groups")
    return list(dict.fromkeys(_rule(reading, task, kind, name) for kind, name in candidates))


def looped_rule(reading: Reading, task: Element, loop: Element) -> str:
    """A multi-instance task whose assignee is each member of a collection."""
    holders = loop.extensions("loopCharacteristics")
    collection = loop.setting("collection") or loop.child_text("loopDataInputRef")
    member = loop.setting("elementVariable") or next((i.get("name") for i in loop.children("inputDataItem")), "")
    if holders:
        collection, member = holders[0].get("inputCollection"), holders[0].get("inputElement")
    assignee = _stated(task, "assignee")
    if not collection or not assignee or expressions.parse(assignee) != tree.Field((member,)):
        raise Unsupported("It repeats, but not once for each person in a collection")
    return f"expr:{to_text(reading.translate(task.id, collection))}"


def _stated(task: Element, name: str) -> str:
    return task.setting(name) or next((each.get(name) for each in task.extensions("assignmentDefinition")), "")


def _items(text: str) -> list[str]:
    items = [text] if text.startswith("=") else _ITEM.findall(text)
    return [item.strip() for item in items if item.strip()]


def _performers(task: Element, tag: str) -> list[str]:
    texts = [role.child_text("resourceAssignmentExpression") for role in task.children(tag)]
    return [item for text in texts for item in _items(text)]


def _resources(reading: Reading, task: Element) -> list[str]:
    roles = task.children("potentialOwner", "humanPerformer", "performer")
    ids = [ref for role in roles if (ref := role.child_text("resourceRef"))]
    names = {each.id: each.get("name") for each in reading.definitions.children("resource")} if ids else {}
    return [names.get(ref) or ref for ref in ids]


def _rule(reading: Reading, task: Element, kind: str, name: str) -> str:
    if not expressions.is_expression(name):
        return f"{kind}:{name}"
    if kind == "group":
        raise Unsupported(f"Its candidate groups, {name}, are worked out at run time; a rule can name only fixed ones")
    expr = reading.translate(task.id, name)
    return "starter" if expr == tree.StarterFact("id") else f"expr:{to_text(expr)}"
